//! Places as far as they have been seen.

use gba_schema::Model;
use serde::{Deserialize, Serialize};

use super::memory::RouteMemory;
use super::search::Planner;
use crate::games::fixtures::{Occupant, Sign};
use crate::games::map::{Direction, Map, MapKey, Player, Point};
use crate::games::minimap::{RADIUS, UNSEEN, span, symbol};
use crate::games::overworld::{Exits, signs};

/// How far the screen shows on either side of the player, across and down.
pub const SCREEN: (i32, i32) = (7, 5);
/// How far an observation's minimap does.
pub const MINIMAP: (i32, i32) = (RADIUS, RADIUS);

/// One map as it was last seen.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sketch {
    #[serde(with = "as_text")]
    rows: Vec<Vec<char>>,
    occupants: Vec<Occupant>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Chart {
    pub map_id: String,
    pub place: String,
    pub rows: Vec<String>,
    pub occupants: Vec<Occupant>,
    pub signs: Vec<Sign>,
    pub exits: Exits,
}

impl Sketch {
    pub fn draw(&mut self, map: &Map, centre: Point, (across, down): (i32, i32)) {
        let (width, height) = (map.width as usize, map.height as usize);
        if self.rows.len() != height || self.rows.iter().any(|row| row.len() != width) {
            self.rows = vec![vec![UNSEEN; width]; height];
        }
        for y in span(centre.y, down, map.height) {
            for x in span(centre.x, across, map.width) {
                self.rows[y as usize][x as usize] = symbol(map, Point::new(x, y));
            }
        }
    }

    /// Takes those in sight for whoever was remembered on the screen around `centre`.
    pub fn note(&mut self, occupants: &[Occupant], centre: Point) {
        let shown = || occupants.iter().filter(|who| who.in_sight());
        self.occupants.retain(|old| {
            let on_screen =
                (old.at.x - centre.x).abs() <= SCREEN.0 && (old.at.y - centre.y).abs() <= SCREEN.1;
            !on_screen && shown().all(|who| who.local_id != old.local_id)
        });
        self.occupants.extend(shown().cloned());
    }

    fn has_seen(&self, at: Point) -> bool {
        let row = usize::try_from(at.y).ok().and_then(|y| self.rows.get(y));
        row.and_then(|row| row.get(usize::try_from(at.x).ok()?)).is_some_and(|&mark| mark != UNSEEN)
    }
}

impl RouteMemory {
    /// Notes what an observation shows of the player's map.
    pub fn survey(&mut self, map: &Map, player: &Player) {
        self.visit(player.map);
        let sketch = self.sketches.entry(player.map).or_default();
        sketch.draw(map, player.at, MINIMAP);
        sketch.note(&map.occupants, player.at);
    }

    pub fn mark_landings(&self, map: MapKey, exits: &mut Exits) {
        for warp in &mut exits.warps {
            warp.lands_at = self.landing(map, warp.at);
        }
    }

    /// `None` for a map of which nothing has been seen. With no player, nothing is said of routes.
    pub fn chart(&self, planner: &Planner, player: Option<Player>, key: MapKey) -> Option<Chart> {
        let (atlas, sketch) = (planner.atlas, self.sketches.get(&key)?);
        let map = atlas.map(key)?;
        let inside = player.filter(|player| player.map == key);
        let centre = inside.map_or(Point::new(map.width / 2, map.height / 2), |player| player.at);
        let mut exits =
            Exits::of(atlas, &map, centre, player.is_some_and(|it| it.gait.is_afloat()));
        exits.warps.retain(|warp| sketch.has_seen(warp.at));
        self.mark_landings(key, &mut exits);
        if let Some(player) = player {
            let open = planner.open_exits(atlas.footing(&player), key);
            for warp in &mut exits.warps {
                warp.reachable = Some(open.iter().any(|stride| stride.warp == Some(warp.at)));
            }
            for (edge, seam) in exits.connections.iter_mut().zip(&map.seams) {
                let crosses = |way: Direction, to| way == seam.direction && to == seam.to;
                edge.reachable = Some(
                    open.iter().any(|it| it.warp.is_none() && crosses(it.direction, it.to.map)),
                );
            }
        }
        let mut rows = sketch.rows.clone();
        let people = sketch.occupants.iter().map(|who| (who.at, 'P'));
        for (at, mark) in people.chain(inside.map(|player| (player.at, '@'))) {
            if sketch.has_seen(at) {
                rows[at.y as usize][at.x as usize] = mark;
            }
        }
        let mut signs = signs(&map, 0..map.width, 0..map.height);
        signs.retain(|sign| sketch.has_seen(sign.at));
        let place = atlas.place(key);
        Some(Chart {
            map_id: place.id,
            place: place.name,
            rows: rows.iter().map(String::from_iter).collect(),
            occupants: sketch.occupants.clone(),
            signs,
            exits,
        })
    }
}

/// Rows are stored as strings.
mod as_text {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(rows: &[Vec<char>], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(rows.iter().map(String::from_iter))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<Vec<char>>, D::Error> {
        Ok(Vec::<String>::deserialize(from)?.iter().map(|row| row.chars().collect()).collect())
    }
}
