//! Getting the next match: offers made and received, and adjourned matches.

use std::time::{Duration, Instant};

use super::command::Command;
use super::event::{Event, Outbox};
use super::match_type::MatchType;
use super::message::{Number, Offer};
use super::policy::{Ask, Policy};

/// The pause after an offer that comes to nothing doubles from the first to the second.
const PAUSES: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(60));

/// An offer is then made anew, since only those who are present hear of it.
const OFFER_LIFE: Duration = Duration::from_secs(30);

/// How long the answer to an acceptance or to a request for a list is waited for.
pub(super) const ANSWER_TIME: Duration = Duration::from_secs(3);

/// After this many offers to carry on a match, its opponent is offered new ones too.
const RESUME_TRIES: u32 = 4;

/// The server has numbers for no more offers.
const MAX_OFFERS: usize = 64;

struct Adjourned {
    number: Number,
    opponent: String,
    tries: u32,
}

pub(super) struct Lobby {
    adjourned: Vec<Adjourned>,
    /// Those that the policy accepts.
    received: Vec<(Offer, MatchType)>,
    /// Ours that is open, and when to withdraw it.
    own: Option<(Number, Instant)>,
    accept_at: Instant,
    ask_at: Instant,
    pause: Duration,
    was_last_to_resume: bool,
    /// How many new matches have been offered.
    asked: usize,
}

impl Lobby {
    /// Offers wait until the server has listed the matches that were left. So do acceptances
    /// `after_a_cut`, since the last match wanted may have ended meanwhile.
    pub(super) fn new(now: Instant, after_a_cut: bool) -> Self {
        Self {
            adjourned: Vec::new(),
            received: Vec::new(),
            own: None,
            accept_at: if after_a_cut { now + ANSWER_TIME } else { now },
            ask_at: now + ANSWER_TIME,
            pause: PAUSES.0,
            was_last_to_resume: false,
            asked: 0,
        }
    }

    /// Until the lists come again.
    pub(super) fn hold(&mut self, now: Instant) {
        self.accept_at = now + ANSWER_TIME;
    }

    pub(super) fn go_ahead(&mut self, now: Instant) {
        (self.accept_at, self.ask_at, self.pause) = (now, now, PAUSES.0);
    }

    pub(super) fn offer(
        &mut self,
        offer: Offer,
        login: &str,
        policy: &Policy,
        now: Instant,
        out: &mut Outbox,
    ) {
        self.offer_gone(offer.number);
        if offer.from == login {
            self.own = Some((offer.number, now + OFFER_LIFE));
            return;
        }
        let is_to_us = offer.to.as_deref() == Some(login);
        match policy.judge(&offer) {
            Ok(kind) if (is_to_us || offer.to.is_none()) && self.received.len() < MAX_OFFERS => {
                self.received.push((offer, kind));
            }
            Err(reason) if is_to_us => {
                out.send(Command::Decline(offer.number));
                out.commands.extend(offer.from.parse().map(|name| Command::Explain(name, reason)));
                out.report(Event::Declined { from: offer.from, reason: reason.to_string() });
            }
            _ => {}
        }
    }

    pub(super) fn offer_gone(&mut self, number: Number) {
        self.received.retain(|(offer, _)| offer.number != number);
        self.own.take_if(|(own, _)| *own == number);
    }

    /// The server drops our offer, and those to us.
    pub(super) fn match_started(&mut self) {
        self.own = None;
        self.received.clear();
    }

    pub(super) fn set_adjourned(&mut self, matches: impl Iterator<Item = (Number, String)>) {
        self.adjourned.clear();
        matches.for_each(|(number, opponent)| self.adjourn(number, opponent));
    }

    pub(super) fn adjourn(&mut self, number: Number, opponent: String) {
        self.forget(number);
        self.adjourned.push(Adjourned { number, opponent, tries: 0 });
    }

    pub(super) fn forget(&mut self, number: Number) {
        self.adjourned.retain(|adjourned| adjourned.number != number);
    }

    pub(super) fn opponent_back(&mut self, name: &str, now: Instant) {
        for adjourned in self.adjourned.iter_mut().filter(|each| each.opponent == name) {
            adjourned.tries = 0;
            (self.ask_at, self.pause) = (now, PAUSES.0);
        }
    }

    /// For when no match is running: accepts one offer, or else makes one.
    pub(super) fn step(&mut self, policy: &Policy, now: Instant, out: &mut Outbox) {
        if now < self.accept_at {
            return;
        }
        let resuming = self.received.iter().position(|(offer, _)| offer.resumes.is_some());
        if !self.received.is_empty() {
            let (offer, kind) = self.received.remove(resuming.unwrap_or(0));
            out.send(Command::Accept(offer.number));
            out.report(Event::Accepted { from: offer.from, r#type: kind.to_string() });
            self.accept_at = now + ANSWER_TIME;
        } else if let Some((number, _)) = self.own.take_if(|(_, until)| now >= *until) {
            out.send(Command::Cancel(number));
            self.pause = PAUSES.0;
        } else if self.own.is_none() && now >= self.ask_at && self.ask(policy, out) {
            self.ask_at = now + self.pause;
            self.pause = (2 * self.pause).min(PAUSES.1);
        }
    }

    /// Adjourned matches and new ones take turns, so that an absent opponent holds nothing up.
    fn ask(&mut self, policy: &Policy, out: &mut Outbox) -> bool {
        let must_wait = |ask: &Ask| {
            let is_for = |name: &str| ask.opponent.as_ref().is_none_or(|own| own.as_str() == name);
            self.adjourned.iter().any(|each| each.tries < RESUME_TRIES && is_for(&each.opponent))
        };
        let asks = Vec::from_iter(policy.asks.iter().filter(|ask| !must_wait(ask)));
        let is_resumes_turn = !std::mem::take(&mut self.was_last_to_resume) || asks.is_empty();
        let next = self.adjourned.iter_mut().min_by_key(|adjourned| adjourned.tries);
        if let Some(adjourned) = next.filter(|next| next.tries == 0 || is_resumes_turn) {
            adjourned.tries += 1;
            self.was_last_to_resume = true;
            out.send(Command::Resume(adjourned.number));
            let offer =
                format!("to carry on match .{} with {}", adjourned.number, adjourned.opponent);
            out.report(Event::Offered { offer });
        } else if let Some(&ask) = asks.get(self.asked % asks.len().max(1)) {
            self.asked += 1;
            out.send(Command::Ask(ask.clone()));
            out.report(Event::Offered { offer: ask.to_string() });
        } else {
            return false;
        }
        true
    }
}
