//! What to do about each message, and as time passes. It knows no socket and no engine.

mod play;
mod results;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub(super) use play::Task;
use results::Lookup;

use super::account::Account;
use super::archive::{Archive, ArchiveError};
use super::clock::Lag;
use super::command::Command;
use super::event::{Event, Outbox};
use super::game::LiveGame;
use super::lobby::Lobby;
use super::message::{Message, opponent_of};
use super::policy::Policy;
use super::running::Match;

/// How often the server is asked what is running, and a tournament that refused us is asked again.
const CHECK_EVERY: Duration = Duration::from_secs(60);

/// The games are asked for again at most this often.
const RESYNC_EVERY: Duration = Duration::from_secs(1);

/// A move whose echo takes longer than this may have been lost.
const ECHO_TIME: Duration = Duration::from_secs(5);

/// How many letters of someone's words are shown.
const MAX_SHOWN: usize = 300;

pub(super) struct Client {
    account: Account,
    policy: Policy,
    archive: Archive,
    pub(super) out: Outbox,
    lag: Lag,
    lobby: Lobby,
    matches: Vec<Match>,
    /// Finished matches whose games are to be fetched, one at a time: the server cuts off a client
    /// for whom much is waiting.
    lookups: VecDeque<Lookup>,
    /// Matches that are fetched before this ended under an earlier run.
    has_played: bool,
    finished: u64,
    /// Whether the server has listed our finished matches since the login.
    has_history: bool,
    needs_resync: bool,
    resync_at: Instant,
    check_at: Instant,
    /// None once we are in the tournament.
    join_at: Option<Instant>,
    has_had_a_tournament_game: bool,
    is_tournament_over: bool,
    /// After the first, the matches in progress are played out and no more are begun.
    failure: Option<ArchiveError>,
}

impl Client {
    pub(super) fn new(account: Account, policy: Policy, archive: Archive, now: Instant) -> Self {
        Self {
            account,
            policy,
            archive,
            out: Outbox::default(),
            lag: Lag::default(),
            lobby: Lobby::new(now, false),
            matches: Vec::new(),
            lookups: VecDeque::new(),
            has_played: false,
            finished: 0,
            has_history: false,
            needs_resync: false,
            resync_at: now,
            check_at: now,
            join_at: None,
            has_had_a_tournament_game: false,
            is_tournament_over: false,
            failure: None,
        }
    }

    pub(super) fn logged_in(&mut self, round_trip: Duration, now: Instant) {
        let Account { server, login, .. } = &self.account;
        self.out.report(Event::LoggedIn { server: server.clone(), login: login.to_string() });
        self.out.commands = Command::set_up(&self.policy).collect();
        self.lag.record(round_trip);
        self.lobby = Lobby::new(now, self.has_played && self.policy.matches.is_some());
        (self.has_history, self.check_at, self.join_at) = (false, now, Some(now));
    }

    pub(super) fn disconnected(&mut self) {
        self.lookups.clear();
        std::mem::take(&mut self.matches).into_iter().for_each(|left| self.leave(left));
    }

    pub(super) fn matches(&self) -> &[Match] {
        &self.matches
    }

    /// Whether a clock of ours may run even while we are away.
    pub(super) fn is_in_a_tournament(&self) -> bool {
        self.policy.tournament.is_some() || self.has_had_a_tournament_game
    }

    /// Some once there is nothing left to do.
    pub(super) fn take_end(&mut self) -> Option<Result<(), ArchiveError>> {
        let Policy { accept, asks, matches, .. } = &self.policy;
        // The last round may have ended during a cut, and only the list of our matches tells.
        let has_every_round = self.is_tournament_over && self.has_history;
        let is_done = self.failure.is_some()
            || matches.is_some_and(|wanted| self.finished >= wanted)
            || (has_every_round && accept.is_empty() && asks.is_empty());
        (is_done && self.is_idle()).then(|| self.failure.take().map_or(Ok(()), Err))
    }

    fn is_idle(&self) -> bool {
        self.matches.is_empty() && self.lookups.is_empty()
    }

    pub(super) fn handle(&mut self, message: Message, now: Instant) {
        let login = self.account.login.as_str();
        match message {
            Message::Offer(offer) => {
                self.lobby.offer(offer, login, &self.policy, now, &mut self.out)
            }
            Message::OfferGone(number) => self.lobby.offer_gone(number),
            Message::OpponentBack(name) => self.lobby.opponent_back(&name, now),
            Message::Adjourned(list) => {
                let playable = list.iter().filter(|each| self.policy.playable(each.kind).is_ok());
                self.lobby.set_adjourned(playable.filter_map(|each| {
                    Some((each.number, opponent_of(each.players.each_ref(), login)?.into()))
                }));
            }
            Message::MatchStart(pairing) => self.start(&pairing, now),
            Message::Running(list) => self.compare(&list, now),
            Message::Join(join) => {
                let game = join.update.game;
                self.join(*join, now);
                if game.index == Some(1) {
                    self.ask_for_a_hidden_move(game.of_match);
                }
            }
            Message::Update(update) => self.update(*update, now),
            Message::MoveRefused { game, reason } => self.move_refused(game, &reason),
            Message::Timeout { game, player } => self.time_out(game, &player),
            Message::GameEnd { game, player, score } => self.end_game(game, &player, score),
            Message::MatchEnd(pairing, outcome, kept) => {
                self.end_match(&pairing, outcome, kept, now)
            }
            Message::History(latest) => self.catch_up(&latest, now),
            Message::Look(games) => self.fetched(&games),
            Message::Director(text) => self.hear_director(&text),
            Message::Refusal(text) if text.starts_with("you are not registered") => {
                self.out.notice("this name is not registered, so its matches are unrated");
            }
            Message::Refusal(text) => self.out.notice(format!("refused: {}", self.shown(&text))),
            Message::Tell { from, text } => {
                self.out.report(Event::Said { from: self.shown(&from), text: self.shown(&text) });
            }
            Message::ServiceDown | Message::Other => {}
        }
    }

    /// What could not be read may have been a move.
    pub(super) fn missed_a_message(&mut self) {
        self.needs_resync = true;
    }

    /// Does whatever is due.
    pub(super) fn step(&mut self, now: Instant) {
        let mut games = self.matches.iter().flat_map(|each| &each.games);
        self.needs_resync |=
            games.any(|game| game.awaits_echo().is_some_and(|at| now >= at + ECHO_TIME));
        if now >= self.check_at || (self.needs_resync && now >= self.resync_at) {
            self.resync(now);
        }
        if let Some(number) = self.policy.tournament
            && self.join_at.is_some_and(|at| now >= at)
        {
            self.out.send(Command::JoinTournament(number));
            self.join_at = Some(now + CHECK_EVERY);
        }
        self.fetch_next(now);
        if self.is_idle() {
            self.lobby.step(&self.policy, now, &mut self.out);
        }
    }

    /// Asks again for what is running.
    fn resync(&mut self, now: Instant) {
        for each in &mut self.matches {
            if self.needs_resync || now >= each.heard + CHECK_EVERY {
                each.games.iter_mut().for_each(LiveGame::doubt_sent_move);
                self.out.send(Command::Moves(each.number));
            }
        }
        self.out.send(Command::ListRunning(self.account.login.clone()));
        if !self.has_history {
            self.out.commands.extend([Command::LIST_ADJOURNED, Command::LIST_FINISHED]);
        }
        self.needs_resync = false;
        (self.resync_at, self.check_at) = (now + RESYNC_EVERY, now + CHECK_EVERY);
    }

    fn hear_director(&mut self, text: &str) {
        let Some(number) = self.policy.tournament else { return };
        let joined = format!("join: {} joins tournament {number}", self.account.login);
        let is_settled = ["already in the tournament", "after tournament starts"];
        if text.trim_end() == joined || is_settled.iter().any(|words| text.ends_with(words)) {
            self.join_at = None;
        }
        self.is_tournament_over |= text.starts_with(&format!("tournament {number} is over"))
            || text.starts_with(&format!("tournament {number} is cancelled"))
            || (text.starts_with("ERR") && text.ends_with("join: the tournament is over"));
        self.out.report(Event::Said { from: "/td".into(), text: self.shown(text) });
    }

    /// Someone's words on one short line.
    fn shown(&self, text: &str) -> String {
        let text = self.account.password.hide_in(text).replace('\n', " ");
        let cut = if text.chars().count() > MAX_SHOWN { "..." } else { "" };
        String::from_iter(text.chars().take(MAX_SHOWN)) + cut
    }
}
