//! Words a notification. The app's service worker shows it as it is.

use serde::Serialize;
use tessera_engine::text::safe_line;
use tessera_referee::{Alert, News};

#[derive(Serialize)]
pub struct Message {
    account: String,
    title: &'static str,
    body: String,
    /// The notification opens this address, and replaces an earlier one that has the same.
    path: String,
    /// This is shown instead while someone else is playing on the device.
    discreet: &'static str,
}

impl Message {
    pub fn new(Alert { account, news, id, username }: &Alert, language: &str) -> Self {
        let name = safe_line(username);
        let (title, body) = match (news, language.starts_with("zh")) {
            (News::YourMove, false) => ("Your move", format!("It is your turn against {name}.")),
            (News::YourMove, true) => ("轮到你了", format!("与 {name} 的对局轮到你落子。")),
            (News::Deadline, false) => ("Time is running out", format!("Make your move against {name} soon.")),
            (News::Deadline, true) => ("时间快到了", format!("请尽快在与 {name} 的对局中落子。")),
            (News::GameOver, false) => ("Game over", format!("Your game against {name} has ended.")),
            (News::GameOver, true) => ("对局结束", format!("你与 {name} 的对局已结束。")),
            (News::Challenge, false) => ("New challenge", format!("{name} has challenged you.")),
            (News::Challenge, true) => ("新的挑战", format!("{name} 向你发起了挑战。")),
            (News::ChallengeAnswered, false) => ("Challenge answered", format!("{name} has raced your run.")),
            (News::ChallengeAnswered, true) => ("挑战有结果了", format!("{name} 完成了你的挑战。")),
        };
        let path = match news {
            News::YourMove | News::Deadline | News::GameOver => format!("/gomoku/correspondence/{id}"),
            News::Challenge | News::ChallengeAnswered => "/friends".into(),
        };
        let discreet = if language.starts_with("zh") {
            "本设备上有玩家收到了新消息"
        } else {
            "There is news for a player on this device"
        };
        Self { account: account.clone(), title, body, path, discreet }
    }
}
