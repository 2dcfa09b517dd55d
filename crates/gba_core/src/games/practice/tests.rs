use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::games::Observation;
use crate::games::map::{Point, Trigger};

const PRACTICE: Practice = Practice { trials: false };

fn memory(iwram: &[u8]) -> Memory<'_> {
    Memory { iwram, rom: IMAGE, ..Memory::default() }
}

/// Mostly small bytes, since those pass the decoder's range checks and reach the code behind them.
fn any_state() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop_oneof![4 => 0..3u8, 2 => 0..16u8, 1 => any::<u8>()], 560)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_memory_decodes_to_sane_views_or_none(
        state in any_state(),
        key in prop_oneof![0..10u16, any::<u16>()],
        at in prop_oneof![(-2..30, -2..30), any::<(i32, i32)>()],
    ) {
        let m = memory(&state);
        let seen = Observation::of(&PRACTICE, &m, 0);
        prop_assert!(seen.dialog.is_none_or(|dialog| !dialog.lines.is_empty()));
        prop_assert!(seen.party.is_none_or(|party| party.members.len() <= 2));
        prop_assert!(seen.battle.is_none_or(|battle| battle.opponent.hp_percent <= 100));

        let (key, at) = (MapKey(key), Point::new(at.0, at.1));
        let map = PRACTICE.map(&m, key).unwrap_or_default();
        prop_assert_eq!(map.tile(at).is_some(), map.contains(at));
        prop_assert!(!PRACTICE.place(&m, key).id.is_empty());
        prop_assert!(PRACTICE.visited(&m).iter().all(|&key| PRACTICE.map(&m, key).is_some()));
    }
}

#[test]
fn only_the_shipped_image_is_recognised() {
    assert_eq!(recognise(&Sha1::digest(IMAGE).into()).unwrap().game_id, "practice");
    assert!(recognise(&Sha1::digest(&IMAGE[1..]).into()).is_none());
}

#[test]
fn every_warp_stands_on_fitting_ground_and_leads_to_open_ground() {
    let m = memory(&[]);
    let mut warps = 0;
    for map in (0..).map_while(|key| PRACTICE.map(&m, MapKey(key))) {
        for warp in &map.warps {
            let (to, at) = warp.to.unwrap();
            let solid = matches!(warp.trigger, Trigger::Door | Trigger::Unsupported);
            assert_eq!(map.tile(warp.at).unwrap().solid, solid, "{warp:?}");
            assert!(!PRACTICE.map(&m, to).unwrap().tile(at).unwrap().solid, "{warp:?}");
            warps += 1;
        }
    }
    assert_eq!(warps, 13);
}
