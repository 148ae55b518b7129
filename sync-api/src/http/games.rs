//! The routes with which a script plays by correspondence. The app does the same through its mailbox.

use serde::Deserialize;
use serde_json::{Value, json};
use tessera_engine::gomoku::correspondence::{Step, Terms, View};
use tessera_engine::gomoku::{Rule, Size, Stone};
use tessera_engine::record::Body;
use tessera_engine::together::{Action, Refusal};

use super::call::ApiCall;
use super::error::{ApiError, ApiResult, json};
use super::mailbox::{carry_out, show};

fn describe(View { game, deadline, rating_change, .. }: View) -> Value {
    let moves: Vec<[i32; 2]> =
        game.moves().into_iter().map(|point| [Size::STANDARD.row(point), point.column()]).collect();
    let result = game.outcome().map(|outcome| outcome.winner().map_or(json!("draw"), |winner| json!(winner)));
    json!({
        "id": game.id,
        "black": game.seat(Stone::Black).username,
        "white": game.seat(Stone::White).username,
        "rule": game.terms.rule,
        "days_per_move": game.terms.days_per_move,
        "rated": game.terms.rated,
        "moves": moves,
        "turn": game.mover(),
        "deadline": deadline,
        "draw_offer": game.draw_offer,
        "result": result,
        "aborted": game.ending().is_some() && result.is_none(),
        "rating_change": rating_change,
        "chat": game.chat,
    })
}

pub async fn challenges(call: ApiCall) -> ApiResult {
    #[derive(serde::Serialize)]
    struct List<T> {
        challenges: T,
    }
    show(call, |reader, account| Ok(List { challenges: reader.challenges(account)? })).await
}

pub async fn challenge(mut call: ApiCall) -> ApiResult {
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Colour {
        Black,
        White,
        Random,
    }
    #[derive(Deserialize)]
    struct Request {
        game: String,
        opponent: String,
        rule: Option<Rule>,
        colour: Option<Colour>,
        days_per_move: Option<u64>,
        #[serde(default)]
        rated: bool,
    }
    let caller = call.caller().await?;
    let fields = r#""game" and "opponent", and optionally "rule", "colour", "days_per_move" and "rated""#;
    let Request { game, opponent, rule, colour, days_per_move, rated } = call.json_body(fields).await?;
    let colour = colour.and_then(|colour| Stone::BOTH.get(colour as usize).copied());
    let days_per_move = days_per_move.map(u8::try_from).transpose().map_err(|_| Refusal::InvalidTerms)?;
    let terms = Body::encode(&Terms { rule: rule.unwrap_or_default(), colour, days_per_move, rated });
    let id = carry_out(&mut call, &caller, &Action::Challenge { username: opponent, game, terms }).await?;
    json(&json!({ "id": id }))
}

pub async fn accept(mut call: ApiCall) -> ApiResult {
    let (caller, challenge) = (call.caller().await?, call.id.clone());
    carry_out(&mut call, &caller, &Action::Accept { challenge }).await?;
    json(&json!({ "game": call.id }))
}

pub async fn list(call: ApiCall) -> ApiResult {
    show(call, |reader, account| {
        Ok(json!({ "games": Vec::from_iter(reader.views(account)?.into_iter().map(describe)) }))
    })
    .await
}

pub async fn game(call: ApiCall) -> ApiResult {
    let id = call.id.clone();
    show(call, move |reader, account| Ok(describe(reader.view(account, &id)?.ok_or(Refusal::NotFound)?))).await
}

pub async fn play(mut call: ApiCall) -> ApiResult {
    #[derive(Deserialize)]
    struct Request {
        ply: usize,
        row: i32,
        col: i32,
    }
    let caller = call.caller().await?;
    let Request { ply, row, col } = call.json_body(r#""ply", "row" and "col""#).await?;
    let point = Size::STANDARD
        .point(col, row)
        .ok_or_else(|| ApiError::invalid(format!("row and col are from 0 to {}", Size::STANDARD.lines() - 1)))?;
    let action = Action::Play { game: call.id.clone(), step: Body::encode(&Step::Move { ply, point, position: None }) };
    carry_out(&mut call, &caller, &action).await?;
    game(call).await
}
