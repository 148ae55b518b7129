//! Reads what people type.

use tessera_engine::gomoku::online::{Hello, Offer, Request, Setup, TimeControl};
use tessera_engine::gomoku::{Point, Rule, Size, Stone};
use tessera_engine::text::{excerpt, narrow};

use crate::language::{Language, translate};

pub const HELP: &str = "\
commands:
  ls rooms        list the rooms
  enter room ID   take a seat; watch ID only looks on
  create [freestyle|exact|renju] [MIN+SEC] [black|white] [unrated] [invite]
  invite          hold your room for a friend, for a day
  match [RULE]    find an opponent; engine plays the computer
  put ROW COL     0-14 from the top left; also put h8
  board           show the room again
  start           ready for the next game
  resign, offer, takeback   give up; offer a tie; ask for your move back
  accept, decline           answer an offer
  abort           call off a game that has no moves, or has stalled
  wait            keep your games open for an opponent who drops out
  claim, claim tie          end a game whose opponent has stayed away
  say TEXT        chat; mute and unmute
  leave, help, quit";

pub const CHINESE_HELP: &str = "\
命令：
  ls rooms        列出房间
  enter room ID   入座；watch ID 只观战
  create [freestyle|exact|renju] [分钟+秒] [black|white] [unrated] [invite]   创建房间
  invite          为朋友保留你的房间一天
  match [规则]    寻找对手；engine 与电脑对弈
  put 行 列       从左上角数起，0-14；也可以写 put h8
  board           再次显示房间
  start           准备好下一局
  resign, offer, takeback   认输；提和；请求悔棋
  accept, decline           接受或拒绝对手的请求
  abort           取消尚未落子或已停滞的对局
  wait            对手掉线时为其保留对局
  claim, claim tie          对手久未返回时，判胜或判和
  say 内容        聊天；mute 屏蔽，unmute 恢复
  leave, help, quit         离开房间；帮助；退出";

/// Returns a line's first word in lower case, and the rest of the line.
fn split_first_word(line: &str) -> (String, &str) {
    let line = line.trim();
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.chars().map(narrow).collect::<String>().to_lowercase(), rest.trim())
}

/// Parses a connection's first line.
pub fn hello(line: &str) -> Hello {
    match split_first_word(line) {
        (word, code) if word == "resume" && !code.is_empty() => Hello::Resume(code.into()),
        _ => Hello::Nickname(line.trim().into()),
    }
}

fn time_control(word: &str) -> Option<TimeControl> {
    let (minutes, increment) = word.split_once('+').unwrap_or((word, "0"));
    let minutes = minutes.parse::<f32>().ok().filter(|minutes| *minutes >= 0.0)?;
    Some(TimeControl { base_s: (minutes * 60.0).round() as u32, increment_s: increment.parse().ok()? })
}

fn setup(words: &[&str], language: Language) -> Result<Setup, String> {
    words.iter().try_fold(Setup::default(), |setup, &word| match (Rule::named(word), time_control(word)) {
        (Some(rule), _) => Ok(Setup { rule, ..setup }),
        (_, clock @ Some(_)) => Ok(Setup { clock, ..setup }),
        _ if word == "black" => Ok(Setup { colour: Some(Stone::Black), ..setup }),
        _ if word == "white" => Ok(Setup { colour: Some(Stone::White), ..setup }),
        _ if word == "unrated" => Ok(Setup { unrated: true, ..setup }),
        _ if word == "invite" => Ok(Setup { invite: true, ..setup }),
        _ => Err(translate!(
            language,
            "\"{word}\" is not a rule, a clock such as 5+3, a colour, unrated or invite",
            "“{word}”不是规则、5+3 这样的用时、black、white、unrated 或 invite",
            word = excerpt(word),
        )),
    })
}

fn put_request(words: &[&str]) -> Option<Request> {
    match words {
        [name] => Point::named(name)
            .filter(|&point| Size::STANDARD.contains(point))
            .map(|point| Request::Put { row: Size::STANDARD.row(point), column: point.column() }),
        [row, column] => Some(Request::Put { row: row.parse().ok()?, column: column.parse().ok()? }),
        _ => None,
    }
}

/// Parses any line after the first.
pub fn command(line: &str, language: Language) -> Result<Request, String> {
    let (verb, rest) = split_first_word(line);
    let plain = rest.chars().map(narrow).collect::<String>().to_lowercase().replace(',', " ");
    let words: Vec<&str> = plain.split_whitespace().collect();
    let after_room = words.strip_prefix(&["room"]).unwrap_or(&words);
    Ok(match (verb.as_str(), after_room) {
        ("say", _) => Request::Say { text: rest.into() },
        ("put", _) => put_request(&words).ok_or_else(|| {
            translate!(language, "put takes a row and a column, each from 0 to 14", "put 后面要写行和列，都是 0 到 14")
        })?,
        ("ls", [] | ["rooms"]) => Request::List { follow: false },
        ("enter", [room]) => Request::Enter { room: (*room).into() },
        ("watch", [room]) => Request::Watch { room: (*room).into() },
        ("enter" | "watch", _) => {
            return Err(translate!(language, "{verb} takes the id of one room", "{verb} 后面要写一个房间号"));
        }
        ("create", words) => Request::Create(setup(words, language)?),
        ("invite", []) => Request::Invite,
        ("board", []) => Request::Look,
        ("leave", []) => Request::Leave,
        ("start" | "rematch", []) => Request::Start,
        ("resign", []) => Request::Resign,
        ("abort", []) => Request::Abort,
        ("wait", []) => Request::Wait,
        ("claim", [] | ["win"]) => Request::Claim { draw: false },
        ("claim", ["tie" | "draw"]) => Request::Claim { draw: true },
        ("draw", []) | ("offer", [] | ["draw"]) => Request::Offer { offer: Offer::Draw },
        ("takeback" | "undo", []) => Request::Offer { offer: Offer::TakeBack },
        ("accept", []) => Request::Accept,
        ("decline", []) => Request::Decline,
        ("mute" | "unmute", []) => Request::Mute { on: verb == "mute" },
        ("match", []) => Request::Match { rule: Rule::default() },
        ("match", [word]) => Request::Match {
            rule: Rule::named(word).ok_or_else(|| {
                translate!(
                    language,
                    "match takes freestyle, exact or renju",
                    "match 后面可以写 freestyle、exact 或 renju"
                )
            })?,
        },
        ("engine", []) => Request::Engine,
        ("help" | "?", _) => Request::Help,
        ("quit" | "exit", []) => Request::Quit,
        _ => {
            let line = excerpt(line.trim());
            return Err(translate!(
                language,
                "\"{line}\" is not a command; type help",
                "“{line}”不是命令；输入 help 查看"
            ));
        }
    })
}
