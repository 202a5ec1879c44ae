//! The requests that the page makes. They are no interface: the page comes from the same binary.

use std::convert::Infallible;
use std::error::Error;
use std::sync::Arc;

use askama::Template;
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::{Request, Response, StatusCode};
use serde::Serialize;
use tokio::task::spawn_blocking;

use super::access::Access;
use super::{CancelOnDrop, MOST_BYTES, Study, archive};
use crate::study::analyze::{Live, Page};
use crate::study::explore::Archive;
use crate::text::printable;

type Reply = Response<BoxBody<Bytes, Infallible>>;

/// The page shows the message. `?` blames any error on the request.
struct Refusal(StatusCode, String);

impl<E: Error> From<E> for Refusal {
    fn from(cause: E) -> Self {
        Self(StatusCode::BAD_REQUEST, printable(&cause.to_string()))
    }
}

const HEADERS: [(header::HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
];

const TEXT: &str = "text/plain; charset=utf-8";
const JSON: &str = "application/json";

pub(super) async fn answer(
    access: &Access,
    study: Arc<Study>,
    request: Request<Incoming>,
) -> Reply {
    let outcome = match access.admit(&request).map(|path| path.map(String::from)) {
        Ok(Some(path)) => route(study, &path, request).await,
        Ok(None) => redirect(&access.address()),
        Err(cause) => Err(Refusal(StatusCode::FORBIDDEN, cause.into())),
    };
    outcome.unwrap_or_else(|Refusal(status, message)| {
        tracing::info!("refused a request: {message}");
        let mut reply = whole(TEXT, message);
        *reply.status_mut() = status;
        reply
    })
}

async fn route(
    study: Arc<Study>,
    path: &str,
    request: Request<Incoming>,
) -> Result<Reply, Refusal> {
    let method = request.method().clone();
    let body = read(request.into_body()).await?;
    match (method.as_str(), &Vec::from_iter(path.split('/'))[..]) {
        ("GET", [""]) => {
            let live = Live { most_bytes: MOST_BYTES, has_archive: study.archive.is_some() };
            let page = Page { collection: &study.games.collection(), live: Some(live) }.render()?;
            Ok(whole("text/html; charset=utf-8", page))
        }
        ("GET", ["games"]) => json(&study.games.collection().index()),
        ("POST", ["games", kind @ ("text" | "file")]) => {
            json(&study.games.open(body.into(), *kind == "text")?)
        }
        ("POST", ["games", number, "review"]) => {
            let (number, waiting) = (number.parse()?, CancelOnDrop::default());
            let cancel = waiting.0.clone();
            Ok(whole(JSON, spawn_blocking(move || study.games.review(number, &cancel)).await??))
        }
        ("POST", ["games", number, "variations"]) => {
            let lines: Vec<String> = serde_json::from_slice(&body)?;
            json(&study.games.keep_variations(number.parse()?, &lines)?)
        }
        ("POST", ["games", number, "removal"]) => {
            json(&study.games.remove_variations(number.parse()?, str::from_utf8(&body)?)?)
        }
        ("GET", ["games", number, "sgf"]) => Ok(whole(TEXT, study.games.sgf(number.parse()?)?)),
        ("POST", ["scores"]) => {
            let reports = study.scorer.start(serde_json::from_slice(&body)?)?;
            Ok(reply("application/x-ndjson", reports))
        }
        ("POST", ["archive"]) => {
            let question: archive::Question = serde_json::from_slice(&body)?;
            let game = study.scorer.replay(&question.line)?;
            // An empty archive still names the opening.
            let explore = move || {
                let empty = Archive::default();
                study.archive.as_ref().unwrap_or(&empty).explore(&game, &question.into())
            };
            json(&spawn_blocking(explore).await?)
        }
        _ => Err(Refusal(StatusCode::NOT_FOUND, "there is no such page".into())),
    }
}

/// A body that announces too great a length is refused unread.
async fn read(body: Incoming) -> Result<Bytes, Refusal> {
    let too_long = || {
        let message = format!("the text is longer than {} MiB", MOST_BYTES >> 20);
        Refusal(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    if body.size_hint().lower() > MOST_BYTES as u64 {
        return Err(too_long());
    }
    match Limited::new(body, MOST_BYTES).collect().await {
        Ok(collected) => Ok(collected.to_bytes()),
        Err(cause) if cause.is::<LengthLimitError>() => Err(too_long()),
        Err(cause) => Err(Refusal::from(&*cause)),
    }
}

fn redirect(address: &str) -> Result<Reply, Refusal> {
    let mut reply = whole(TEXT, String::new());
    *reply.status_mut() = StatusCode::SEE_OTHER;
    reply.headers_mut().insert(header::LOCATION, address.parse()?);
    Ok(reply)
}

fn json(value: &impl Serialize) -> Result<Reply, Refusal> {
    Ok(whole(JSON, serde_json::to_string(value)?))
}

fn whole(content_type: &'static str, text: String) -> Reply {
    reply(content_type, Full::from(text))
}

fn reply(
    content_type: &'static str,
    body: impl Body<Data = Bytes, Error = Infallible> + Send + Sync + 'static,
) -> Reply {
    let mut reply = Response::new(body.boxed());
    for (name, value) in HEADERS.into_iter().chain([(header::CONTENT_TYPE, content_type)]) {
        reply.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    reply
}
