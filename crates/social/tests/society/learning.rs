use townsfolk_core::{GameTime, NpcId, Purpose, Rng};
use townsfolk_social::{
    Audience, Claim, Heard, Policy, Reception, SocialParams, Tie, TieKind, TieQuery,
};

use crate::{START, Town, assert_near};

impl Town {
    /// Tells the first of the people, by way of `tellers`.
    fn tell(&mut self, tellers: &[NpcId], tie: Tie) -> Heard {
        let claim = tellers.iter().fold(Claim::new(tie), |claim, teller| claim.told_by(*teller));
        self.society
            .broadcast(START, Audience::One(self.people[0].into()), claim)
            .expect("it is sound")[0]
            .1
    }

    fn believed(&self) -> Vec<Claim> {
        self.society.beliefs(START, self.people[0], TieQuery::all()).expect("they are here")
    }

    fn with(change: impl Fn(&mut SocialParams)) -> Self {
        let (mut town, mut params) = (Self::new(), SocialParams::default());
        change(&mut params);
        town.society.set_params(town.people[0], params).expect("they are in range");
        town
    }
}

#[test]
fn the_plain_policy_adopts_reinforces_and_lets_the_greater_weight_win() {
    let mut town = Town::with(|params| params.policy = Policy::Plain);
    let ([bob, b, c, teller, ..], friend, enemy) = (town.people, town.friend, town.enemy);
    town.set(bob, enemy, teller, 1.0);
    for (kind, weight, reception, believed) in [
        (friend, 0.5, Reception::Adopted, (friend, 0.5)),
        (friend, 0.5, Reception::Reinforced, (friend, 0.55)),
        (enemy, 0.5, Reception::Rejected, (friend, 0.55)),
        (enemy, 0.6, Reception::Overturned, (enemy, 0.6)),
        (enemy, -0.7, Reception::Overturned, (enemy, -0.7)),
    ] {
        assert_eq!(town.tell(&[teller], Tie::new(b, kind, c, weight)).reception, reception);
        assert_eq!(
            Vec::from_iter(town.believed().iter().map(|claim| (claim.tie.kind, claim.tie.weight))),
            [believed]
        );
    }
}

#[test]
fn a_claim_counts_by_trust_in_its_teller_and_by_gullibility() {
    let force = |gullibility: f32, kind: fn(&Town) -> TieKind, weight: f32| {
        let mut town = Town::with(|params| params.gullibility = gullibility);
        let [a, b, c, teller, ..] = town.people;
        town.set(a, kind(&town), teller, weight);
        town.tell(&[teller], Tie::new(b, town.friend, c, 1.0));
        town.believed().first().map_or(0.0, |claim| claim.certainty)
    };
    assert_near(force(0.5, |town| town.friend, 0.0), 0.65);
    assert_near(force(0.5, |town| town.friend, 1.0), 0.95);
    assert_near(force(0.5, |town| town.enemy, 1.0), 0.35);
    assert_near(force(0.5, |_| TieKind::TRUSTS, -1.0), 0.0);
    assert_near(force(1.0, |_| TieKind::TRUSTS, -1.0), 1.0);
    assert_near(force(0.25, |town| town.friend, 1.0), 0.475);
    assert_near(force(0.0, |town| town.friend, 1.0), 0.0);
}

#[test]
fn two_tellers_add_up_and_one_rumour_by_two_routes_does_not() {
    let mut town = Town::new();
    let [_, b, c, one, other, carrier] = town.people;
    let tie = Tie::new(b, town.friend, c, 1.0);
    town.tell(&[one], tie);
    town.tell(&[one, carrier], tie);
    assert_near(town.believed()[0].certainty, 0.65);
    town.tell(&[other], tie);
    assert_near(town.believed()[0].certainty, 1.0 - 0.35 * 0.35);

    let later =
        |days| town.society.beliefs(GameTime::days(days), town.people[0], TieQuery::all()).unwrap();
    assert_near(later(10)[0].certainty, 0.439);
    assert_eq!(later(50), []);
}

#[test]
fn what_bystanders_believe_is_never_among_the_true_ties() {
    let mut town = Town::new();
    let [_, b, c, teller, ..] = town.people;
    town.tell(&[teller], Tie::new(b, town.friend, c, 1.0));
    assert_eq!(town.believed().len(), 1);
    let all = TieQuery::all();
    for query in [
        all,
        all.from(b),
        all.to(c),
        all.to(b),
        all.to(teller),
        all.kind(town.friend),
        all.to(c).kind(town.friend),
    ] {
        assert_eq!((town.ties(START, query), town.ties(START, query.ever())), (vec![], vec![]));
    }
    assert_eq!(town.society.ever_tied(town.friend, c).unwrap(), []);
}

#[test]
fn a_rumour_is_weighed_the_same_whatever_the_truth() {
    for policy in [Policy::Plain, Policy::Weighed] {
        let outcomes = [None, Some(true), Some(false)].map(|are_friends| {
            let mut town = Town::with(|params| params.policy = policy);
            let [_, b, c, one, other, _] = town.people;
            if let Some(are_friends) = are_friends {
                town.set(b, if are_friends { town.friend } else { town.enemy }, c, 1.0);
            }
            let claims = [(one, town.friend, 0.4), (other, town.enemy, 0.6), (b, town.friend, 0.7)];
            (
                claims.map(|(teller, kind, weight)| {
                    town.tell(&[teller], Tie::new(b, kind, c, weight))
                }),
                town.believed(),
            )
        });
        assert!(outcomes[0] == outcomes[1] && outcomes[1] == outcomes[2], "{outcomes:#?}");
    }
}

#[test]
fn a_lie_that_its_subject_denies_costs_the_liar_and_not_the_messenger() {
    let mut town = Town::new();
    let [a, b, c, liar, messenger, _] = town.people;
    town.tell(&[liar, messenger], Tie::new(b, town.enemy, c, 0.9));
    let heard = town.tell(&[b], Tie::new(b, town.friend, c, 0.3));
    assert_eq!((heard.reception, heard.liar), (Reception::Overturned, Some(liar)));
    assert_eq!(town.ties(START, TieQuery::all()), [Tie::new(a, TieKind::TRUSTS, liar, -0.6)]);
    assert_near(town.tell(&[liar], Tie::new(c, town.enemy, b, 0.9)).force, 0.35);
}

#[test]
fn no_one_is_fooled_about_themselves_and_old_news_is_no_lie() {
    let mut town = Town::new();
    let [a, b, c, teller, ..] = town.people;
    town.set(a, town.friend, b, 0.9);
    assert_eq!(town.tell(&[teller], Tie::new(a, town.friend, b, 0.4)).reception, Reception::Known);
    town.set(a, town.enemy, b, 0.9);
    let stale = town.tell(&[teller], Tie::new(a, town.friend, b, 0.9));
    assert_eq!((stale.reception, stale.liar), (Reception::Rejected, None));
    assert_eq!(town.tell(&[teller], Tie::new(a, town.enemy, c, 0.9)).liar, Some(teller));
    assert_eq!(town.believed(), []);
}

#[test]
fn a_liar_tells_the_lie_and_never_the_truth_and_is_not_taken_in_by_it() {
    let mut town = Town::new();
    let [liar, b, c, listener, ..] = town.people;
    let (truth, lie) = (Tie::new(b, town.friend, c, 1.0), Tie::new(b, town.enemy, c, 1.0));
    town.society.believe(START, liar, truth).unwrap();
    town.set(liar, TieKind::TRUSTS, b, 1.0);
    let told = |town: &Town| {
        let (circle, at) =
            (town.society.circle(liar).unwrap(), town.society.common_knowledge().at(START));
        let talk = |seed| circle.small_talk(at, listener, &mut Rng::new(seed, 0, Purpose::Whim, 0));
        let mut told = Vec::from_iter((0..50).filter_map(talk).map(|claim| claim.tie));
        told.dedup();
        told
    };
    town.society.lie(START, liar, lie).unwrap();
    assert_eq!(told(&town), [lie]);
    assert_eq!(town.tell(&[liar, listener], lie).reception, Reception::Known);
    assert_eq!(town.society.stop_lying(START, liar, lie), Ok(true));
    assert_eq!(told(&town), [truth]);
}
