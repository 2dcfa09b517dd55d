//! The planner, on small worlds drawn as text.

use super::goal::{Aim, Goal};
use super::memory::RouteMemory;
use super::search::{Planner, Range};
use crate::games::atlas::{Atlas, World};
use crate::games::fixtures::{Device, Gate, Habit, LiftStop, Occupant, Sign, Tripped, Tripwire};
use crate::games::map::Direction::{East, North, South};
use crate::games::map::{
    FieldMoves, Ground, Level, Map, MapKey, Place, Point, Tile, Trigger, Warp,
};
use crate::games::movement::{Footing, Means, Stride};

struct Drawn(Vec<Map>, FieldMoves);

impl World for Drawn {
    fn map(&self, key: MapKey) -> Option<Map> {
        self.0.get(usize::from(key.0)).cloned()
    }

    fn place(&self, key: MapKey) -> Place {
        Place { id: format!("map-{}", key.0), name: format!("Map {}", key.0) }
    }

    fn field_moves(&self) -> FieldMoves {
        self.1
    }

    fn stamp(&self) -> u64 {
        7
    }
}

/// Rows of the minimap's marks, with T a tree, R a rock, B a boulder, P a person and G a guard.
fn map(rows: &str) -> Map {
    let rows: Vec<_> = rows.split_whitespace().collect();
    let mut map = Map {
        width: rows[0].len() as i32,
        height: rows.len() as i32,
        indoors: true,
        ..Map::default()
    };
    for (y, row) in (0..).zip(rows) {
        for (x, mark) in (0..).zip(row.chars()) {
            let at = Point::new(x, y);
            let ground = match mark {
                '~' => Ground::Water,
                'w' => Ground::DeepWater,
                'W' => Ground::Waterfall,
                'u' => Ground::Shallows,
                '/' => Ground::Slope,
                'x' => Ground::Cracked,
                'O' => Ground::Hole,
                '>' => Ground::Spinner(East),
                '+' => Ground::Stopper,
                _ => Ground::Floor,
            };
            let elevation = if ground.is_water() { 1 } else { 3 };
            map.tiles.push(Tile {
                ground,
                solid: mark == '#',
                elevation,
                fences: 0,
                metatile: 0,
                marked: false,
            });
            let habits = [
                ('T', Habit::Tree),
                ('R', Habit::Rock),
                ('B', Habit::Boulder),
                ('P', Habit::Stays),
            ];
            if let Some(&(_, habit)) = habits.iter().find(|known| known.0 == mark) {
                let local_id = map.occupants.len() as u8 + 1;
                map.occupants.push(Occupant {
                    local_id,
                    at,
                    leaving: at,
                    habit,
                    ..Occupant::default()
                });
            }
            let wires = [('o', Tripped::Switch), ('G', Tripped::Guard(1))];
            map.tripwires.extend(
                wires.iter().find(|it| it.0 == mark).map(|it| Tripwire { at, effect: it.1 }),
            );
        }
    }
    map
}

fn pad(mut map: Map, at: (i32, i32), to: Option<(u16, i32, i32)>) -> Map {
    let to = to.map(|(key, x, y)| (MapKey(key), Point::new(x, y)));
    map.warps.push(Warp { at: Point::new(at.0, at.1), trigger: Trigger::Step, to });
    map
}

fn tile(map: u16, x: i32, y: i32) -> Goal {
    Goal { map: MapKey(map), aim: Aim::Tile(Point::new(x, y)) }
}

#[derive(Default)]
struct Try {
    moves: FieldMoves,
    routes: RouteMemory,
    dashing: bool,
    from: (i32, i32),
}

impl Try {
    fn with(moves: FieldMoves) -> Self {
        Self { moves, ..Self::default() }
    }

    /// The route, or what is said to be in its way.
    fn plan(&self, maps: &[Map], goal: Goal) -> Result<Vec<Stride>, String> {
        let atlas = Atlas::of(Drawn(maps.to_vec(), self.moves));
        let at = Point::new(self.from.0, self.from.1);
        let start = Footing {
            map: MapKey(0),
            at,
            elevation: 3,
            surfing: false,
            setting: 0,
            momentum: None,
        };
        let route =
            Planner::new(&atlas, &self.routes, self.dashing).plan(start, &[goal], Range::Near);
        route.map(|route| route.strides).map_err(|failure| {
            failure.obstacle.map_or_else(String::new, |it| it.describe(&atlas, MapKey(0)))
        })
    }

    fn means(&self, maps: &[Map], goal: Goal) -> Vec<Means> {
        let strides = self.plan(maps, goal).unwrap();
        strides.iter().map(|stride| stride.means).filter(|&means| means != Means::Step).collect()
    }
}

#[test]
fn field_moves_are_used_and_the_first_that_is_lacking_is_named() {
    let (maps, goal) = ([map(".T.R.~~.")], tile(0, 7, 0));
    assert_eq!(
        Try::with(FieldMoves::all()).means(&maps, goal),
        [Means::Cut, Means::RockSmash, Means::Surf]
    );
    for (moves, told) in [
        (FieldMoves::SURF, "a small tree at (1, 0) is in the way, which takes Cut"),
        (FieldMoves::CUT, "a cracked rock at (3, 0)"),
        (FieldMoves::CUT | FieldMoves::ROCK_SMASH, "water at (5, 0)"),
    ] {
        let reason = Try::with(moves).plan(&maps, goal).unwrap_err();
        assert!(reason.starts_with(told), "{reason}");
    }
}

#[test]
fn a_way_round_is_taken_however_long_and_a_wall_has_no_cause() {
    let strides = Try::default().plan(&[map(".T. .#. .#. ...")], tile(0, 2, 0)).unwrap();
    assert_eq!(strides.len(), 8);
    assert_eq!(Try::with(FieldMoves::all()).plan(&[map(".#.")], tile(0, 2, 0)), Err(String::new()));
}

#[test]
fn a_waterfall_is_climbed_and_the_sea_is_dived_under() {
    let afloat = Try { from: (0, 4), ..Try::with(FieldMoves::all()) };
    assert_eq!(afloat.means(&[map(". ~ W ~ .")], tile(0, 0, 0)), [Means::Surf, Means::Waterfall]);

    let level = |key| Some(Level { map: MapKey(key), at: None });
    let above = Map { dive: level(1), ..map(".w#w.") };
    let below = Map { dive: level(0), underwater: true, ..map("#u.u#") };
    let (maps, goal) = ([above, below], tile(0, 4, 0));
    assert_eq!(
        Try::with(FieldMoves::all()).means(&maps, goal),
        [Means::Surf, Means::Dive, Means::Surface]
    );
    assert!(Try::with(FieldMoves::SURF).plan(&maps, goal).unwrap_err().contains("Dive"));
}

#[test]
fn pads_holes_and_other_floors_lead_to_a_tile_of_this_one() {
    let padded = pad(map("..#.."), (1, 0), Some((0, 3, 0)));
    assert_eq!(Try::default().plan(&[padded], tile(0, 4, 0)).unwrap().len(), 2);

    let upper = Map { below: Some(Level { map: MapKey(1), at: None }), ..map(".O#..") };
    let lower = pad(map("....."), (3, 0), Some((0, 3, 0)));
    assert_eq!(Try::default().means(&[upper, lower], tile(0, 4, 0)), [Means::Fall]);
}

#[test]
fn a_lift_is_worked_unless_it_is_locked() {
    let building = |locked| {
        let stops =
            [0, 2].map(|key| LiftStop { entry: key as u8, to: (MapKey(key), Point::new(1, 0)) });
        let device = Some(Device::Lift { locked, stops: stops.into() });
        let mut lift = pad(map("#.."), (2, 0), None);
        lift.signs.push(Sign { device, ..Sign::plain(Point::new(0, 0), None) });
        [pad(map(".."), (1, 0), Some((1, 1, 0))), lift, map("..")]
    };
    assert_eq!(
        Try::default().means(&building(false), tile(2, 0, 0)),
        [Means::Lift { entry: 2, locked: false }]
    );
    let reason = Try::default().plan(&building(true), tile(2, 0, 0)).unwrap_err();
    assert_eq!(reason, "the lift at (0, 0) in Map 1 is locked");
}

#[test]
fn a_switch_is_avoided_unless_it_is_the_target_or_the_only_way() {
    let steps = |rows, x| Try::default().plan(&[map(rows)], tile(0, x, 0)).unwrap().len();
    assert_eq!([steps(".o. ...", 2), steps(".o. ...", 1), steps(".o.", 2)], [4, 1, 2]);
}

#[test]
fn a_guard_is_tried_until_he_has_turned_the_player_back_as_things_are() {
    let (maps, goal) = ([map(".G. .G.")], tile(0, 2, 0));
    let barred = |stamp| {
        let bar = format!(
            r#"{{"map":0,"at":{{"x":1,"y":0}},"effect":{{"Guard":1}},"stamp":{stamp},"said":"No."}}"#
        );
        Try {
            routes: serde_json::from_str(&format!(r#"{{"bars":[{bar}]}}"#)).unwrap(),
            ..Try::default()
        }
    };
    assert!(Try::default().plan(&maps, goal).is_ok());
    assert_eq!(
        barred(7).plan(&maps, goal).unwrap_err(),
        r#"you were turned back at (1, 0) with "No.""#
    );
    assert!(barred(8).plan(&maps, goal).is_ok());
}

#[test]
fn a_spinner_is_ridden_to_where_it_stops() {
    let strides = Try::default().plan(&[map(".>..+.")], tile(0, 5, 0)).unwrap();
    assert_eq!(strides.iter().map(|stride| stride.tiles).collect::<Vec<_>>(), [4, 1]);
}

#[test]
fn slopes_and_cracked_floors_take_a_run_up_on_the_mach_bike() {
    let (slope, top) = ([map(". / . .")], tile(0, 0, 0));
    assert!(
        Try { from: (0, 3), ..Try::default() }.plan(&slope, top).unwrap_err().contains("Mach Bike")
    );
    let rider = Try { from: (0, 2), dashing: true, ..Try::default() };
    assert_eq!(rider.plan(&slope, top).unwrap()[0].direction, South);

    let rider = Try { dashing: true, ..Try::default() };
    assert!(rider.plan(&[map("...x.")], tile(0, 4, 0)).is_ok());
    assert!(rider.plan(&[map("..x.")], tile(0, 3, 0)).is_err());
}

#[test]
fn a_gate_turns_unless_a_wall_holds_it() {
    let gated =
        |rows| Map { gates: vec![Gate { at: Point::new(1, 1), arms: [0, 1, 0, 0] }], ..map(rows) };
    let (walker, goal) = (Try { from: (1, 1), ..Try::default() }, tile(0, 1, 0));
    let strides = walker.plan(&[gated("#. #.")], goal).unwrap();
    assert_eq!((strides[0].direction, strides[0].to.setting), (North, 3));
    let held =
        Map { gates: vec![Gate { at: Point::new(1, 1), arms: [1, 1, 0, 0] }], ..map("#. #.") };
    assert!(walker.plan(&[held], goal).is_err());
}

#[test]
fn a_boulder_is_walked_round_and_never_pushed_into_a_corner() {
    let to = |x, y| Goal { map: MapKey(0), aim: Aim::Boulder { id: 1, to: Point::new(x, y) } };
    let room = [map("...# .B.. ....")];
    assert_eq!(Try::default().means(&room, to(2, 2)), [Means::Push; 2]);
    assert!(Try::default().plan(&[map(".B.P")], to(3, 0)).is_err());
    assert!(Try::default().plan(&[map(".B.")], tile(0, 2, 0)).unwrap_err().contains("takes push"));
}

#[test]
fn a_map_is_entered_where_a_way_leads_on() {
    let start = pad(pad(map("......"), (0, 0), Some((1, 0, 0))), (5, 0), Some((1, 2, 0)));
    let split = pad(map(".#.."), (3, 0), Some((2, 0, 0)));
    let goal = Goal { map: MapKey(1), aim: Aim::Anywhere };
    let strides =
        Try { from: (1, 0), ..Try::default() }.plan(&[start, split, map(".")], goal).unwrap();
    assert_eq!(strides.last().unwrap().to.at, Point::new(2, 0));
}
