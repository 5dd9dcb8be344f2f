//! Serves the page and its socket on 127.0.0.1, to that page alone.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::{io, thread};

use axum::Router;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use constant_time_eq::constant_time_eq;
use sparring_eval::Error;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::message::FromPage;
use crate::page;

/// The page's longest message is a few hundred bytes.
const MOST_MESSAGE_BYTES: usize = 4096;
/// Several seconds of a page's messages. Past this, the socket waits for the host.
const MOST_WAITING: usize = 512;
const SOCKET: &str = "/socket";

/// A tab goes by a number of its own.
pub(crate) enum Call {
    Opened(u64, UnboundedSender<String>),
    Said(u64, FromPage),
    Closed(u64),
    /// Ctrl-C.
    Stop,
}

pub struct Server {
    /// With its token.
    pub address: String,
    pub(crate) calls: Receiver<Call>,
}

struct Shared {
    port: u16,
    token: String,
    calls: SyncSender<Call>,
    tabs: AtomicU64,
}

impl Server {
    /// Listens on this port, or on any for 0. From here on, Ctrl-C goes to the host.
    pub fn start(port: u16) -> Result<Self, Error> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
            Error::Input(format!(
                "cannot listen on port {port}: {cause}. Give another --port, or 0 for any"
            ))
        })?;
        Self::serve(listener)
            .map_err(|cause| Error::Machine(format!("cannot start the server: {cause}")))
    }

    fn serve(listener: TcpListener) -> io::Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        let (port, token) =
            (listener.local_addr()?.port(), format!("{:032x}", u128::from_le_bytes(secret)));
        let address = format!("http://127.0.0.1:{port}/?token={token}");
        let (sender, calls) = mpsc::sync_channel(MOST_WAITING);
        let shared =
            Arc::new(Shared { port, token, calls: sender.clone(), tabs: AtomicU64::new(0) });
        let routes = Router::new()
            .route("/", get(show_page))
            .route(SOCKET, get(open_socket))
            .layer(middleware::from_fn_with_state(Arc::clone(&shared), admit))
            .with_state(shared);

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let _inside = runtime.enter();
        listener.set_nonblocking(true)?;
        // Or a frame would wait for the next one to fill its packet.
        let listener =
            tokio::net::TcpListener::from_std(listener)?.tap_io(|it| drop(it.set_nodelay(true)));
        runtime.spawn(axum::serve(listener, routes).into_future());
        thread::Builder::new().spawn(move || {
            runtime.block_on(async {
                while tokio::signal::ctrl_c().await.is_ok() && sender.send(Call::Stop).is_ok() {}
                std::future::pending::<()>().await;
            });
        })?;
        Ok(Self { address, calls })
    }
}

/// The token keeps out other users of the machine. The Host check keeps out a site whose name has
/// been pointed at 127.0.0.1, and the Origin check any other page in the person's browser.
fn is_welcome(shared: &Shared, request: &Request) -> bool {
    let text = |name| request.headers().get(name).map(|it| it.to_str().unwrap_or_default());
    let (host, port) = (text(header::HOST).unwrap_or_default(), shared.port);
    // A browser leaves out the port when it is 80.
    let is_ours = |name: &str| host == format!("{name}:{port}") || (port, host) == (80, name);
    let is_from_the_page = match text(header::ORIGIN) {
        Some(origin) => origin.strip_prefix("http://") == Some(host),
        None => request.uri().path() != SOCKET,
    };
    let token = request.uri().query().and_then(|it| it.strip_prefix("token=")).unwrap_or_default();
    let has_token = constant_time_eq(token.as_bytes(), shared.token.as_bytes());
    ["127.0.0.1", "localhost"].into_iter().any(is_ours) && is_from_the_page && has_token
}

async fn admit(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Response {
    if is_welcome(&shared, &request) {
        return next.run(request).await;
    }
    (
        StatusCode::FORBIDDEN,
        "Open the whole address that `sparring play` printed. It is new each time.",
    )
        .into_response()
}

async fn show_page(headers: HeaderMap) -> impl IntoResponse {
    let host = headers.get(header::HOST).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let policy = format!(
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; \
         worker-src blob:; connect-src ws://{host}; frame-ancestors 'none'"
    );
    let headers = [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::CACHE_CONTROL, "no-store".into()),
        (header::REFERRER_POLICY, "same-origin".into()),
        // A page needs these two to share memory with its worker.
        (HeaderName::from_static("cross-origin-opener-policy"), "same-origin".into()),
        (HeaderName::from_static("cross-origin-embedder-policy"), "require-corp".into()),
    ];
    (headers, Html(page::shell()))
}

async fn open_socket(State(shared): State<Arc<Shared>>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.max_message_size(MOST_MESSAGE_BYTES).max_frame_size(MOST_MESSAGE_BYTES);
    upgrade.on_upgrade(|socket| async move {
        let tab = shared.tabs.fetch_add(1, Relaxed);
        relay(socket, tab, &shared.calls).await;
        // If the host has gone, nobody needs to know.
        let _ = shared.calls.send(Call::Closed(tab));
    })
}

/// Passes messages both ways, until either side leaves or the page says something that it never would.
async fn relay(mut socket: WebSocket, tab: u64, calls: &SyncSender<Call>) -> Option<()> {
    let (sender, mut replies) = unbounded_channel();
    calls.send(Call::Opened(tab, sender)).ok()?;
    loop {
        tokio::select! {
            biased;
            reply = replies.recv() => match reply {
                Some(text) => socket.send(Message::text(text)).await.ok()?,
                None => return socket.send(Message::Close(None)).await.ok(),
            },
            said = socket.recv() => match said?.ok()? {
                Message::Text(text) => calls.send(Call::Said(tab, serde_json::from_str(&text).ok()?)).ok()?,
                Message::Binary(_) => return None,
                _ => {}
            },
        }
    }
}
