//! The editor's HTTP server, on loopback alone.

use std::io::{Cursor, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use search::{Observer, Progress};
use serde::de::DeserializeOwned;
use tiny_http::{Header, Method, Request, Response};

use super::assets;
use super::guard::Guard;
use super::session::{Answer, Session};
use crate::Error;

/// No request is larger than this, in bytes. The largest is a dropped workbook.
const LARGEST_BODY: usize = 32 << 20;
/// The observer is asked this often whether to stop.
const PATIENCE: Duration = Duration::from_millis(100);
/// The page may load only its own files, and no other page may frame it.
const PAGE_POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'";
/// A report runs its own scripts, in an origin of its own from which it can reach nothing.
const PRODUCT_POLICY: &str = "sandbox allow-scripts allow-downloads; frame-ancestors 'self'";

type Reply = Response<Cursor<Vec<u8>>>;

pub(super) struct Server {
    http: tiny_http::Server,
    guard: Arc<Guard>,
    session: Arc<Session>,
}

impl Server {
    /// Listens on a port, or on a free one if that is 0.
    pub fn bind(port: u16, session: Session) -> Result<Self, Error> {
        let listen = || -> Result<_, Box<dyn std::error::Error + Send + Sync>> {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            // Otherwise the end of each reply would wait some 40 ms for its start to be acknowledged.
            socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
            let guard = Guard::new(listener.local_addr()?.port()).map_err(|it| it.to_string())?;
            Ok((tiny_http::Server::from_listener(listener, None)?, guard))
        };
        let refused = |cause| input::Error::in_argument("port", format!("cannot listen: {cause}"));
        let (http, guard) = listen().map_err(refused)?;
        Ok(Self { http, guard: guard.into(), session: session.into() })
    }

    pub fn url(&self) -> String {
        self.guard.url()
    }

    /// Answers each request on a thread of its own, so that a long one holds up no drag.
    pub fn serve(self, observer: Observer) {
        while observer(&Progress::default()).is_continue() {
            let Ok(Some(mut request)) = self.http.recv_timeout(PATIENCE) else { continue };
            let (guard, session) = (self.guard.clone(), self.session.clone());
            std::thread::spawn(move || {
                let reply = match guard.admit(&request).map(str::to_owned) {
                    Some(path) => route(&session, &path, &mut request),
                    None => plain(403, "Open the address that `jounce edit` printed."),
                };
                // A page that was closed meanwhile needs no reply.
                _ = request.respond(reply);
            });
        }
        self.session.close();
    }
}

fn route(session: &Session, path: &str, request: &mut Request) -> Reply {
    if *request.method() == Method::Post {
        return post(session, path, request).unwrap_or_else(|refusal| refusal);
    }
    if let Some((media_type, text)) = assets::at(path) {
        return reply(200, media_type, PAGE_POLICY, text.into());
    }
    match path.strip_prefix("product/").and_then(|name| session.product(name)) {
        Some(product) if product.is_page() => {
            reply(200, "text/html; charset=utf-8", PRODUCT_POLICY, product.bytes)
        }
        Some(product) => reply(200, "application/octet-stream", PRODUCT_POLICY, product.bytes),
        None => plain(404, "There is no such page."),
    }
}

fn post(session: &Session, path: &str, request: &mut Request) -> Result<Reply, Reply> {
    let mut body = Vec::new();
    let read = request.as_reader().take(LARGEST_BODY as u64 + 1).read_to_end(&mut body);
    if read.map_err(|cause| plain(400, &cause.to_string()))? > LARGEST_BODY {
        return Err(plain(413, &format!("This is over the limit of {} MiB.", LARGEST_BODY >> 20)));
    }
    let answer: Answer = match path {
        "editor" => session.edit(parsed(&body)?),
        "command" => session.command(parsed(&body)?),
        // A dropped file comes as a line with its name, and then its bytes.
        "dropped" => {
            let mut parts = body.splitn(2, |&byte| byte == b'\n');
            let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
            session.take_dropped(&name, parts.next().unwrap_or_default())
        }
        _ => return Err(plain(404, "There is no such request.")),
    };
    let json = serde_json::to_vec(&answer).map_err(|cause| plain(500, &cause.to_string()))?;
    Ok(reply(200, "application/json", PAGE_POLICY, json))
}

fn parsed<T: DeserializeOwned>(body: &[u8]) -> Result<T, Reply> {
    serde_json::from_slice(body).map_err(|cause| plain(400, &cause.to_string()))
}

fn plain(status: u16, text: &str) -> Reply {
    reply(status, "text/plain; charset=utf-8", PAGE_POLICY, text.into())
}

fn reply(status: u16, media_type: &str, policy: &str, body: Vec<u8>) -> Reply {
    let headers = [
        ("Content-Type", media_type),
        ("Content-Security-Policy", policy),
        ("X-Content-Type-Options", "nosniff"),
        ("Referrer-Policy", "same-origin"),
        ("Cache-Control", "no-store"),
    ];
    let header = |(name, value): (&str, &str)| {
        Header::from_bytes(name, value).expect("these headers are ASCII")
    };
    let bare =
        Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
    headers.into_iter().map(header).fold(bare, Response::with_header)
}
