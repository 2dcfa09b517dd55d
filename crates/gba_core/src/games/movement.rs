//! The rules of movement: all the ways on from one tile, on any map.

use super::atlas::Atlas;
use super::fixtures::Device;
use super::map::{Direction, Ground, Level, Map, MapKey, Player, Point, Tile, Trigger};

const ANY_HEIGHT: u8 = 0;
const SHORE: u8 = 3;
const BRIDGE: u8 = 15;
/// More tiles than any real slide; a longer one is a loop.
const LONGEST_SLIDE: u32 = 255;
/// The tiles that the Mach Bike rolls on, by the tiles that it has been ridden without a stop.
const COASTING: [u32; 4] = [0, 0, 1, 3];
/// As many as [`Footing::setting`] has room for.
const MOST_GATES: usize = 16;

/// Where the player is, with all that decides where a step can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Footing {
    pub map: MapKey,
    pub at: Point,
    pub elevation: u8,
    pub surfing: bool,
    /// What the route so far has changed on this map: two bits of turns for each gate, or the
    /// lift's stop, from 1.
    pub setting: u32,
    /// The Mach Bike's heading, and the tiles ridden without a stop.
    pub momentum: Option<(Direction, u8)>,
}

/// How a stride is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    Step,
    /// A step with no stop before it.
    Dash,
    /// Letting the bicycle roll to a stop.
    Coast,
    /// Up a slope from rest, which only tells why there is no way.
    Climb,
    Fall,
    Cut,
    RockSmash,
    Surf,
    Waterfall,
    Dive,
    Surface,
    Door {
        locked: bool,
    },
    Lift {
        entry: u8,
        locked: bool,
    },
    /// Moves a boulder, and leaves the player in place.
    Push,
}

/// One push of the direction pad, or one use of something, up to where the player next has a say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stride {
    pub from: Footing,
    pub direction: Direction,
    /// For a warp with no known destination, the warp's own tile.
    pub to: Footing,
    pub tiles: u32,
    pub ground: Ground,
    /// The tile of the warp that this sets off.
    pub warp: Option<Point>,
    pub means: Means,
}

impl Stride {
    pub fn in_place(from: Footing, direction: Direction, means: Means) -> Self {
        Self { from, direction, to: from, tiles: 0, ground: Ground::Floor, warp: None, means }
    }

    pub fn ahead(&self) -> Point {
        self.from.at.step(self.direction)
    }

    /// Through a warp whose other end is not decided yet.
    pub fn leads_nowhere(&self) -> bool {
        self.to.map == self.from.map && self.warp == Some(self.to.at)
    }

    pub fn leaves_map(&self) -> bool {
        self.warp.is_some() || self.to.map != self.from.map
    }
}

impl Footing {
    fn on(self, map: MapKey, at: Point, tile: Tile) -> Self {
        let elevation = if tile.elevation == BRIDGE { self.elevation } else { tile.elevation };
        let setting = if map == self.map { self.setting } else { 0 };
        Self { map, at, elevation, setting, momentum: None, ..self }
    }

    pub fn can_fish(self, tile: Tile) -> bool {
        let still = matches!(tile.ground, Ground::Water | Ground::DeepWater) && !tile.solid;
        still
            && if self.surfing {
                self.is_level_with(tile)
            } else {
                self.elevation == SHORE && !self.is_level_with(tile)
            }
    }

    fn is_level_with(self, tile: Tile) -> bool {
        self.elevation == ANY_HEIGHT
            || [ANY_HEIGHT, BRIDGE, self.elevation].contains(&tile.elevation)
    }
}

impl Atlas<'_> {
    /// The player's footing once the current step has ended.
    pub fn footing(&self, player: &Player) -> Footing {
        let Player { map, at, elevation, .. } = *player;
        let surfing = player.gait.is_afloat();
        let here = Footing { map, at, elevation, surfing, setting: 0, momentum: None };
        self.tile(map, at).map_or(here, |tile| here.on(map, at, tile))
    }

    /// Every stride from `from`, which is on `map`, whether or not the party has the means.
    /// `dashing` adds those of the Mach Bike at speed.
    pub fn strides(&self, map: &Map, from: Footing, dashing: bool, found: &mut Vec<Stride>) {
        if let Some((heading, _)) = from.momentum {
            let ways = Direction::ALL.into_iter().filter(|&way| way != heading.opposite());
            found.extend(ways.filter_map(|way| self.dash(map, from, way)));
            found.extend(self.coast(map, from));
            return;
        }
        for way in Direction::ALL {
            match self.stride(map, from, way) {
                Some(stride) => found.push(stride),
                None => self.aided(map, from, way, found),
            }
            found.extend(dashing.then(|| self.dash(map, from, way)).flatten());
        }
        let means = match map.tile(from.at).map(|tile| tile.ground) {
            Some(Ground::DeepWater) if from.surfing => Means::Dive,
            Some(Ground::Shallows) => Means::Surface,
            _ => return,
        };
        let stride = Stride::in_place(from, Direction::South, means);
        found.extend(map.dive.and_then(|level| self.change_level(stride, level)));
    }

    /// Where pushing `direction` leads, if the terrain allows it. Occupants end slides, and
    /// are otherwise the caller's concern.
    pub fn stride(&self, map: &Map, from: Footing, direction: Direction) -> Option<Stride> {
        let mut stride = Stride::in_place(from, direction, Means::Step);
        if map.warp(from.at).is_some_and(|warp| warp.trigger == Trigger::Push(direction)) {
            return Some(self.through(stride, map, from.at));
        }
        let ahead = stride.ahead();
        if direction == Direction::North
            && map.warp(ahead).is_some_and(|warp| warp.trigger == Trigger::Door)
        {
            return Some(self.through(Stride { tiles: 1, ..stride }, map, ahead));
        }
        let (mut heading, mut spinning) = (direction, false);
        (stride.to, stride.ground, stride.tiles) = self.step(map, from, heading)?;
        while stride.tiles < LONGEST_SLIDE {
            let other = if stride.to.map == from.map { None } else { self.map(stride.to.map) };
            let map = other.as_deref().unwrap_or(map);
            if map.warp(stride.to.at).is_some_and(|warp| warp.trigger == Trigger::Step) {
                return Some(self.through(stride, map, stride.to.at));
            }
            match stride.ground {
                Ground::Spinner(way) => (heading, spinning) = (way, true),
                Ground::Belt(way) | Ground::Current(way) => heading = way,
                Ground::Waterfall | Ground::Slope => heading = Direction::South,
                Ground::Hole | Ground::Cracked => {
                    return self.change_level(Stride { means: Means::Fall, ..stride }, map.below?);
                }
                Ground::Ice => {}
                ground if spinning && ground != Ground::Stopper => {}
                _ => return (stride.to != from).then_some(stride),
            }
            let free = map.occupant(stride.to.at.step(heading), stride.to.elevation).is_none();
            let Some((to, ground, tiles)) = self.step(map, stride.to, heading).filter(|_| free)
            else {
                return Some(stride);
            };
            stride = Stride { to, ground, tiles: stride.tiles + tiles, ..stride };
        }
        None
    }

    /// The ways past what stops a plain step.
    fn aided(&self, map: &Map, from: Footing, direction: Direction, found: &mut Vec<Stride>) {
        let by = |means| Stride::in_place(from, direction, means);
        let Some((key, at, tile)) = self.ahead(map, from, direction) else { return };
        let onto = |means| Stride { to: from.on(key, at, tile), tiles: 1, ..by(means) };
        let (ahead, north) = (from.at.step(direction), direction == Direction::North);
        let sign = map.sign(ahead).filter(|sign| sign.facing.is_none_or(|only| only == direction));
        match (sign.and_then(|sign| sign.device.as_ref()), map.warp(ahead).map(|w| w.trigger)) {
            (_, Some(trigger @ (Trigger::Operate | Trigger::Locked))) if north => {
                let means = Means::Door { locked: trigger == Trigger::Locked };
                found.push(self.through(onto(means), map, ahead));
            }
            (Some(&Device::Door { locked }), _) => found.push(onto(Means::Door { locked })),
            (Some(Device::Lift { locked, stops }), _) if from.setting == 0 => {
                found.extend(stops.iter().zip(1..).map(|(stop, setting)| Stride {
                    to: Footing { setting, ..from },
                    ..by(Means::Lift { entry: stop.entry, locked: *locked })
                }));
            }
            _ if tile.solid || fenced(map, from, direction, tile) => {}
            _ if !from.surfing && from.can_fish(tile) => {
                let stride = onto(Means::Surf);
                found.push(Stride { to: Footing { surfing: true, ..stride.to }, ..stride });
            }
            _ if north && tile.ground == Ground::Waterfall && from.surfing => {
                found.extend(climb(map, by(Means::Waterfall), tile.ground));
            }
            _ if north && tile.ground == Ground::Slope => {
                found.extend(climb(map, by(Means::Climb), tile.ground));
            }
            _ => {}
        }
    }

    fn dash(&self, map: &Map, from: Footing, direction: Direction) -> Option<Stride> {
        let ridden = from.momentum.map_or(0, |(_, ridden)| ridden);
        let (to, ground, tiles) = self.step(map, from, direction)?;
        let holds = match ground {
            // It gives way three frames after it is entered.
            Ground::Cracked => ridden > 1,
            Ground::Slope => ridden > 0 && direction == Direction::North,
            Ground::Floor | Ground::Grass => true,
            _ => false,
        };
        let clear = to.map == from.map && map.warp(to.at).is_none();
        let to = Footing { momentum: Some((direction, (ridden + 1).min(3))), ..to };
        let means = if ridden > 0 { Means::Dash } else { Means::Step };
        (holds && clear && tiles == 1).then_some(Stride {
            to,
            tiles,
            ground,
            ..Stride::in_place(from, direction, means)
        })
    }

    fn coast(&self, map: &Map, from: Footing) -> Option<Stride> {
        let (heading, ridden) = from.momentum?;
        let firm = |ground| matches!(ground, Ground::Floor | Ground::Grass);
        let mut stride = Stride::in_place(from, heading, Means::Coast);
        stride.to.momentum = None;
        stride.ground = Some(map.tile(from.at)?.ground).filter(|&ground| firm(ground))?;
        while stride.tiles < COASTING[usize::from(ridden)]
            && let Some((to, ground, tiles)) = self.step(map, stride.to, heading)
            && map.occupant(to.at, to.elevation).is_none()
        {
            if !firm(ground) || tiles > 1 || to.map != from.map || map.warp(to.at).is_some() {
                return None;
            }
            stride = Stride { to, ground, tiles: stride.tiles + 1, ..stride };
        }
        Some(stride)
    }

    fn through(&self, stride: Stride, map: &Map, warp: Point) -> Stride {
        let chosen = map.signs.iter().find_map(|sign| match &sign.device {
            Some(Device::Lift { stops, .. }) => {
                stops.get((stride.from.setting as usize).checked_sub(1)?).map(|stop| stop.to)
            }
            _ => None,
        });
        let to = map.warp(warp).and_then(|warp| warp.to).or(chosen).or(map.lift_stop);
        let (key, at) = to.unwrap_or((stride.to.map, warp));
        let setting = if key == stride.from.map { stride.from.setting } else { 0 };
        Stride { to: Footing { setting, ..self.arrival(key, at) }, warp: Some(warp), ..stride }
    }

    fn change_level(&self, stride: Stride, level: Level) -> Option<Stride> {
        let at = level.at.unwrap_or(stride.to.at);
        self.tile(level.map, at).filter(|tile| !tile.solid)?;
        Some(Stride { to: self.arrival(level.map, at), warp: Some(stride.to.at), ..stride })
    }

    fn arrival(&self, map: MapKey, at: Point) -> Footing {
        let (tile, underwater) = (self.tile(map, at), self.map(map).is_some_and(|m| m.underwater));
        let surfing = underwater || tile.is_some_and(|tile| tile.ground.is_water());
        let here = Footing { map, at, elevation: ANY_HEIGHT, surfing, setting: 0, momentum: None };
        tile.map_or(here, |tile| here.on(map, at, tile))
    }

    fn ahead(&self, map: &Map, from: Footing, way: Direction) -> Option<(MapKey, Point, Tile)> {
        let at = from.at.step(way);
        map.tile(at).map(|tile| (from.map, at, tile)).or_else(|| self.locate(from.map, at))
    }

    /// One step or jump: the footing after it, the ground there and the tiles covered.
    pub fn step(&self, map: &Map, from: Footing, way: Direction) -> Option<(Footing, Ground, u32)> {
        let (key, at, tile) = self.ahead(map, from, way)?;
        if tile.ground == Ground::Ledge(way) {
            let (key, at, landing) = self.locate(key, at.step(way))?;
            return Some((from.on(key, at, landing), landing.ground, 2));
        }
        let closed = tile.solid || matches!(tile.ground, Ground::Ledge(_));
        let wet = tile.ground.is_water() && !from.surfing && tile.elevation != BRIDGE;
        if closed || wet || fenced(map, from, way, tile) {
            return None;
        }
        let level = from.is_level_with(tile);
        let lands = !level && from.surfing && tile.elevation == SHORE;
        let mut to = Footing { surfing: from.surfing && !lands, ..from.on(key, at, tile) };
        for (gate, shift) in map.gates.iter().take(MOST_GATES).zip((0..).step_by(2)) {
            let turns = from.setting >> shift & 3;
            let more = gate.turned(turns).pushed(map, at, way)?;
            if more > 0 {
                to.setting = from.setting & !(3 << shift) | ((turns + more) % 4) << shift;
                break;
            }
        }
        (level || lands).then_some((to, tile.ground, 1))
    }
}

fn fenced(map: &Map, from: Footing, way: Direction, onto: Tile) -> bool {
    onto.fences & way.opposite().side() != 0
        || map.tile(from.at).is_some_and(|tile| tile.fences & way.side() != 0)
}

/// Up to the first tile past a waterfall or a slope.
fn climb(map: &Map, mut stride: Stride, steep: Ground) -> Option<Stride> {
    loop {
        let at = stride.to.at.step(Direction::North);
        let tile = map.tile(at).filter(|tile| !tile.solid)?;
        stride.to = stride.to.on(stride.to.map, at, tile);
        stride.tiles += 1;
        if tile.ground != steep {
            return Some(stride);
        }
    }
}
