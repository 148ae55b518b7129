//! Puts events into lines. Every line begins with words of the protocol, never with text that a player wrote.

use tessera_engine::gomoku::online::{
    Cause, Departure, Event, Offer, Person, PersonKind, RoomListing, RoomView, Round, Seat, Setup, format_clock,
};
use tessera_engine::gomoku::{Outcome, Rule, Stone};
use tessera_engine::text::safe_line;

use super::{CHINESE_HELP, board, explain};
use crate::language::{Language, translate};

/// The rating or the kind of player comes first, where a name can neither fake it nor push it out of sight.
pub fn name(person: &Person, language: Language) -> String {
    let name = &person.name;
    match person.standing {
        PersonKind::Guest => translate!(language, "[guest] {name}", "[访客] {name}"),
        PersonKind::Rated(rating) => format!("[{rating}] {name}"),
        PersonKind::Engine(_) if language == Language::English => format!("[computer] {name}"),
        PersonKind::Engine(level) => format!("[电脑] {} 级", level.number()),
    }
}

fn colour(stone: Stone, language: Language) -> &'static str {
    [["black", "white"], ["黑方", "白方"]][language as usize][stone as usize]
}

pub fn rule(rule: Rule, language: Language) -> &'static str {
    match (language, rule) {
        (Language::English, _) => rule.id(),
        (Language::Chinese, Rule::Freestyle) => "无禁手",
        (Language::Chinese, Rule::Exact) => "恰好五连",
        (Language::Chinese, Rule::Renju) => "连珠",
    }
}

fn setup(setup: Setup, language: Language) -> String {
    let clock = setup.clock.map(|clock| format!(" {}+{}", clock.base_s as f32 / 60.0, clock.increment_s));
    let host =
        setup.colour.map(|stone| translate!(language, ", host {own}", "，房主执{own}", own = colour(stone, language)));
    let unrated = setup.unrated.then(|| translate!(language, ", unrated", "，不计分"));
    [Some(rule(setup.rule, language).into()), clock, host, unrated].into_iter().flatten().collect()
}

fn listing(room: &RoomListing, language: Language) -> String {
    let state = match room.players.len() {
        _ if room.playing => translate!(language, "playing", "对局中"),
        0 => translate!(language, "empty", "空闲"),
        1 => translate!(language, "waiting", "等待中"),
        _ => translate!(language, "between games", "局间"),
    };
    let RoomListing { id, watchers, .. } = room;
    let watchers = (*watchers > 0).then(|| translate!(language, "{watchers} watching", "{watchers} 人观战"));
    let players = room.players.iter().map(|person| name(person, language));
    let parts = [format!("{}/2", room.players.len()), state, setup(room.setup, language)];
    let parts = language.list(parts.into_iter().chain(players).chain(watchers));
    translate!(language, "room {id}: {parts}", "房间 {id}：{parts}")
}

fn last_move(round: &Round, language: Language) -> Option<String> {
    let point = round.game.moves().last()?;
    let (mover, row, column) = (colour(!round.game.turn(), language), round.game.size().row(*point), point.column());
    Some(translate!(language, "{mover} put {row} {column}", "{mover}落子 {row} {column}"))
}

fn turn(round: &Round, own: Option<Stone>, language: Language) -> String {
    let turn = if own == Some(round.game.turn()) {
        translate!(language, "your move", "轮到你了")
    } else {
        translate!(language, "{mover} to move", "轮到{mover}", mover = colour(round.game.turn(), language))
    };
    let Some([black, white]) = round.clocks_ms.map(|clocks| clocks.map(format_clock)) else { return turn };
    translate!(language, "{turn}; clocks: black {black}, white {white}", "{turn}；剩余时间：黑方 {black}，白方 {white}")
}

/// Says whose turn it is, or how the game ended.
fn game_status(round: &Round, own: Option<Stone>, language: Language) -> Vec<String> {
    let Some(outcome) = round.game.outcome() else { return vec![turn(round, own, language)] };
    let loser = outcome.winner().map_or("", |winner| colour(!winner, language));
    let reason = match outcome {
        _ if round.aborted => translate!(language, "aborted, so it does not count", "已取消，不计成绩"),
        Outcome::Five(_) => translate!(language, "five in a row", "五子连珠"),
        Outcome::Full => translate!(language, "no point is left", "已无处落子"),
        Outcome::Resignation(_) => translate!(language, "{loser} resigned", "{loser}认输"),
        Outcome::Time(_) => translate!(language, "{loser} ran out of time", "{loser}超时"),
        Outcome::Forfeit(_) => translate!(language, "{loser} left the game", "{loser}离开了对局"),
        Outcome::Agreement => translate!(language, "both agreed", "双方同意"),
    };
    let result = match outcome.winner() {
        Some(winner) => translate!(language, "{winner} wins", "{winner}获胜", winner = colour(winner, language)),
        None => translate!(language, "draw", "和棋"),
    };
    vec![translate!(language, "game over: {reason}", "对局结束：{reason}"), result]
}

/// This is one line, so that a program does not take it for the end of another game.
fn last_result(round: &Round, language: Language) -> String {
    match round.game.outcome().and_then(Outcome::winner).map(|winner| colour(winner, language)) {
        Some(winner) => translate!(language, "the last game was won by {winner}", "上一局由{winner}赢得"),
        None if round.aborted => translate!(language, "the last game was aborted", "上一局已取消"),
        None => translate!(language, "the last game was a tie", "上一局是平局"),
    }
}

fn offer(round: &Round, own: Option<Stone>, language: Language) -> Option<String> {
    let (from, offer) = round.offer?;
    let who = colour(from, language);
    let what = match offer {
        Offer::Draw => translate!(language, "{who} offers a tie", "{who}提和"),
        Offer::TakeBack => translate!(language, "{who} asks to take a move back", "{who}请求悔棋"),
    };
    if own != Some(!from) {
        return Some(what);
    }
    Some(translate!(language, "{what}; type accept or decline", "{what}；输入 accept 接受，或 decline 拒绝"))
}

/// Says how others can come into a room that is held for them.
fn invitation(view: &RoomView, language: Language) -> Option<String> {
    let (id, code) = (&view.room.id, &view.room.watch_code);
    (view.room.held && view.seat.is_some()).then(|| {
        translate!(
            language,
            "invitation: a friend types enter {id}, and others watch {code}; your seat is held for a day",
            "邀请：朋友输入 enter {id} 入座，其他人输入 watch {code} 观战；你的座位会保留一天",
        )
    })
}

/// Tells a player whose agreement the next game still needs.
fn missing_consent(view: &RoomView, language: Language) -> Option<String> {
    let [Some(first), Some(second)] = &view.room.seats else { return None };
    if view.running().is_some() || first.ready == second.ready {
        return None;
    }
    Some(if view.own_seat()?.ready {
        translate!(language, "waiting for the other player to agree", "等待对手同意")
    } else {
        translate!(language, "type start to play", "输入 start 开始对局")
    })
}

/// Tells a player who is kept waiting how they can end the game.
fn way_out(round: &Round, own: Option<Stone>, language: Language) -> Option<String> {
    let own = own.filter(|&own| round.can_be_aborted_by(own))?;
    if round.can_be_claimed_by(own) {
        return Some(translate!(
            language,
            "the other player has stayed away; wait on, or type claim, claim tie or abort",
            "对手久未返回；可以继续等待，或输入 claim 判胜、claim tie 判和、abort 取消",
        ));
    }
    (round.stalled || round.claimant == Some(own)).then(|| {
        translate!(
            language,
            "there has been no move for a long time; wait on, or type abort",
            "很久没有人落子了；可以继续等待，或输入 abort 取消",
        )
    })
}

fn absence(view: &RoomView, seat: &Seat, language: Language) -> Option<String> {
    let (who, seconds) = (name(&seat.person, language), seat.away_ms?.div_ceil(1_000));
    if view.running().is_some() && view.countdown_ms(seat, 0).is_none() {
        return Some(translate!(language, "away: {who}; the game goes on", "掉线：{who}；对局继续"));
    }
    let line =
        translate!(language, "away: {who} has {seconds} seconds to come back", "掉线：{who} 有 {seconds} 秒可以返回");
    if view.running().is_some() && view.own_seat().is_some_and(|own| !own.waits) {
        return Some(translate!(language, "{line}; type wait to allow longer", "{line}；输入 wait 可以多等一会儿"));
    }
    Some(line)
}

fn departure(reason: Departure, language: Language) -> String {
    match reason {
        Departure::GameEnded => translate!(language, "your game ended while you were away", "你离开期间对局已结束"),
        Departure::RoomClosed => translate!(language, "your room has closed", "你的房间已关闭"),
        Departure::SeatReleased => {
            translate!(language, "your seat was given up while you were away", "你离开期间座位已被让出")
        }
    }
}

/// Introduces a game in progress to someone who has not seen it yet.
fn opening(round: &Round, own: Option<Stone>, language: Language) -> Vec<String> {
    let [black, white] = round.players.each_ref().map(|person| name(person, language));
    let side = own.map(|own| translate!(language, "you are {own}", "你是{own}", own = colour(own, language)));
    [translate!(language, "game: black is {black}, white is {white}", "对局：黑方是 {black}，白方是 {white}")]
        .into_iter()
        .chain(side)
        .chain(game_status(round, own, language))
        .chain(offer(round, own, language))
        .chain(way_out(round, own, language))
        .collect()
}

fn absences(view: &RoomView, language: Language) -> Vec<String> {
    view.room.seats.iter().flatten().filter_map(|seat| absence(view, seat, language)).collect()
}

fn whole_room(view: &RoomView, language: Language) -> Vec<String> {
    let (room, own) = (&view.room, view.colour());
    let (id, setup) = (&room.id, setup(room.setup, language));
    let mut lines = vec![match view.seat {
        Some(_) => translate!(language, "seated in room {id}: {setup}", "已在房间 {id} 入座：{setup}"),
        None => translate!(language, "watching room {id}: {setup}", "正在房间 {id} 观战：{setup}"),
    }];
    match (view.running(), &room.round) {
        (Some(round), _) => lines.extend(opening(round, own, language)),
        // A game may have ended while its player was away, so they are told its result.
        (None, Some(round)) if own.is_some() => lines.push(last_result(round, language)),
        _ => {}
    }
    lines.extend(invitation(view, language));
    if room.seats.iter().flatten().count() < 2 {
        lines.push(translate!(language, "waiting for a second player", "等待第二位玩家"));
    }
    lines.extend(missing_consent(view, language));
    lines.extend(absences(view, language));
    lines
}

fn room(view: &RoomView, language: Language) -> Vec<String> {
    let own = view.colour();
    let is_other = |person: &Person| view.own_seat().is_none_or(|seat| seat.person != *person);
    let name = |person| name(person, language);
    let with_status = |line: Option<String>, round| line.into_iter().chain(game_status(round, own, language)).collect();
    match (&view.cause, &view.room.round) {
        (Cause::Looked, _) => whole_room(view, language),
        (Cause::Sat(person), _) if is_other(person) => {
            let joined = translate!(language, "joined: {who}", "加入：{who}", who = name(person));
            [joined].into_iter().chain(missing_consent(view, language)).collect()
        }
        (Cause::Returned(person), _) if is_other(person) => {
            vec![translate!(language, "back: {who}", "返回：{who}", who = name(person))]
        }
        (Cause::Left(person), _) => vec![translate!(language, "left: {who}", "离开：{who}", who = name(person))],
        (Cause::Dropped(_), _) => absences(view, language),
        (Cause::Ready(person), _) => {
            let line = translate!(language, "ready: {who}", "已准备：{who}", who = name(person));
            if own.is_some() && !view.own_seat().is_some_and(|seat| seat.ready) {
                return vec![translate!(language, "{line}; type start to play again", "{line}；输入 start 再来一局")];
            }
            vec![line]
        }
        (Cause::Started, Some(round)) => opening(round, own, language),
        (Cause::Moved, Some(round)) => with_status(last_move(round, language), round),
        (Cause::Ended, Some(round)) => {
            let is_by_move = round.game.outcome().is_some_and(Outcome::is_on_board);
            with_status(last_move(round, language).filter(|_| is_by_move), round)
        }
        (Cause::TookBack, Some(round)) => {
            with_status(Some(translate!(language, "the move was taken back", "已悔棋")), round)
        }
        (Cause::Offered, Some(round)) => offer(round, own, language).into_iter().collect(),
        (Cause::Declined, _) => vec![translate!(language, "the offer was declined", "请求被拒绝")],
        (Cause::Other, Some(round)) => way_out(round, own, language).into_iter().collect(),
        _ => Vec::new(),
    }
}

fn welcome(you: &Person, resume: Option<&str>, language: Language) -> Vec<String> {
    let you = name(you, language);
    let greeting =
        translate!(language, "welcome, {you}; type help for the commands", "欢迎，{you}；输入 help 查看命令");
    let way_back = resume.map(|code| {
        translate!(
            language,
            "if your line drops, connect again and type: resume {code}",
            "如果掉线，请重新连接并输入：resume {code}",
        )
    });
    [greeting].into_iter().chain(way_back).collect()
}

/// Describes an event without drawing the board. Whatever a server has sent, the lines hold no character that a
/// terminal would obey.
pub fn describe(event: &Event, language: Language) -> Vec<String> {
    let lines = match event {
        Event::Welcome { you, resume } => welcome(you, resume.as_deref(), language),
        Event::Lobby { rooms, more } => {
            let rest = (*more > 0).then(|| translate!(language, "and {more} more", "还有 {more} 个"));
            rooms.iter().map(|room| listing(room, language)).chain(rest).collect()
        }
        Event::Room(view) => room(view, language),
        Event::Outside { reason } => {
            let place = translate!(language, "in the lobby", "你在大厅");
            reason.map(|reason| departure(reason, language)).into_iter().chain([place]).collect()
        }
        Event::Searching { engine: None, .. } => {
            vec![translate!(language, "looking for an opponent; type leave to stop", "正在寻找对手；输入 leave 停止")]
        }
        Event::Searching { engine: Some(level), .. } => vec![translate!(
            language,
            "nobody yet; type engine to play the computer at level {level}, or wait on",
            "暂时没有对手；输入 engine 与 {level} 级电脑对弈，或继续等待",
            level = level.number(),
        )],
        Event::Chat(line) => {
            let (who, text) = (name(&line.from, language), &line.text);
            vec![translate!(language, "chat {who}: {text}", "聊天 {who}：{text}")]
        }
        Event::Muted { on: true } => vec![translate!(language, "chat is muted", "聊天已屏蔽")],
        Event::Muted { on: false } => vec![translate!(language, "chat is on", "聊天已恢复")],
        Event::Waiting => vec![translate!(
            language,
            "your games now stay open for an opponent who drops out",
            "对手掉线时，你的对局会为其保留",
        )],
        Event::Rated { before, after } => {
            let change = i64::from(*after) - i64::from(*before);
            vec![translate!(language, "rating: {after} ({change:+})", "等级分：{after}（{change:+}）")]
        }
        // Scripts know a refusal by this start, so it is the same in every language.
        Event::Error { code, message } => vec![format!("error: {}", explain(*code, message, language))],
        Event::Bye { replaced: true } => {
            vec![translate!(language, "bye: you have connected from elsewhere", "再见：你已从别处连接")]
        }
        Event::Bye { replaced: false } => vec![translate!(language, "bye", "再见")],
        Event::Help { lines } if language == Language::English => lines.clone(),
        Event::Help { .. } => CHINESE_HELP.lines().map(Into::into).collect(),
        Event::Pulse | Event::Unknown => Vec::new(),
    };
    lines.iter().map(|line| safe_line(line)).collect()
}

/// Describes an event, and draws the board before the description if the event may have changed it.
pub fn transcript(event: &Event, language: Language) -> Vec<String> {
    let changed = match event {
        Event::Room(view)
            if matches!(view.cause, Cause::Looked | Cause::Started | Cause::Moved | Cause::TookBack | Cause::Ended) =>
        {
            view.room.round.as_ref()
        }
        _ => None,
    };
    changed.into_iter().flat_map(|round| board(&round.game, false)).chain(describe(event, language)).collect()
}
