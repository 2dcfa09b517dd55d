//! The places that a mind can name: those visited, and their neighbours.

use crate::actions::report::{Refusal, RefusalCode};
use crate::games::atlas::Atlas;
use crate::games::fixtures::Device;
use crate::games::map::{MapKey, Place};
use crate::games::menu::slug;

/// How many places a refusal names before it counts the rest.
const PLACES_NAMED: usize = 12;

/// `visited`, then the maps next to those, each once.
pub fn known(atlas: &Atlas, visited: &[MapKey]) -> Vec<MapKey> {
    let mut keys = Vec::new();
    for key in visited.iter().copied().chain(neighbours(atlas, visited)) {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    keys
}

/// The one known place that `name` means.
pub fn find(atlas: &Atlas, visited: &[MapKey], name: &str) -> Result<(MapKey, Place), Refusal> {
    let wanted = slug(name);
    let spellings = |place: &Place| [slug(&place.id), slug(&place.name)];
    let named = |key: MapKey| (key, atlas.place(key));
    let exact = |(_, place): &(MapKey, Place)| spellings(place).contains(&wanted);
    // Most are found without decoding every map that was ever visited.
    let beside = visited.iter().flat_map(|&key| neighbours(atlas, &[key]));
    if let Some(found) = visited.iter().copied().chain(beside).map(named).find(exact) {
        return Ok(found);
    }
    let known: Vec<_> = known(atlas, visited).into_iter().map(named).collect();
    let words = format!("-{wanted}-");
    let holds =
        |place: &Place| spellings(place).iter().any(|whole| format!("-{whole}-").contains(&words));
    let mut matches: Vec<_> = known.iter().filter(|(_, place)| holds(place)).cloned().collect();
    // A town's whole name is part of its buildings' names, and stands for none of them.
    let keys: Vec<_> = matches.iter().map(|(key, _)| *key).collect();
    let beyond = neighbours(atlas, &keys);
    if beyond.into_iter().any(|key| spellings(&atlas.place(key)).contains(&wanted)) {
        matches.clear();
    }
    match matches.as_slice() {
        [only] => Ok(only.clone()),
        [] => Err(RefusalCode::PlaceUnknown.because(format!(
            "no place visited, or next to one, is called {name:?}; known places are {}",
            listed(&known)
        ))),
        several => {
            Err(RefusalCode::PlaceAmbiguous
                .because(format!("{name:?} could be {}", listed(several))))
        }
    }
}

fn neighbours(atlas: &Atlas, keys: &[MapKey]) -> Vec<MapKey> {
    let mut found = Vec::new();
    for map in keys.iter().filter_map(|&key| atlas.map(key)) {
        found.extend(map.seams.iter().map(|seam| seam.to));
        found.extend([map.dive, map.below].into_iter().flatten().map(|level| level.map));
        for device in map.signs.iter().filter_map(|sign| sign.device.as_ref()) {
            if let Device::Lift { stops, .. } = device {
                found.extend(stops.iter().map(|stop| stop.to.0));
            }
        }
        found.extend(map.warps.iter().filter_map(|warp| Some(warp.to?.0)));
    }
    found
}

fn listed(places: &[(MapKey, Place)]) -> String {
    let names: Vec<_> =
        places.iter().take(PLACES_NAMED).map(|(_, place)| place.name.as_str()).collect();
    match places.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
