//! HTTP, on a thread of its own. It checks each request, and hands those that pass to the game's thread.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode, Uri};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::json;
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{sleep, timeout};

use super::request::Asked;

/// The game's end of the server, which stops when this is dropped.
#[derive(Debug)]
pub(super) struct Server {
    pub(super) url: String,
    pub(super) requests: Receiver<Asked>,
    /// Each page that is open holds a clone of this, as does the server.
    presence: Arc<()>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

/// What answering takes.
struct Site {
    port: u16,
    token: String,
    page: Bytes,
    requests: Sender<Asked>,
    presence: Arc<()>,
}

type Response = hyper::Response<Full<Bytes>>;
type Refusal = (StatusCode, &'static str);

/// The most bytes in a request's body, and in its headers.
const LONGEST: usize = 16 << 10;
const CONNECTIONS: usize = 64;

/// The most requests that wait for the game's thread.
const WAITING: usize = 32;

/// How long a request may take to arrive, and how long the game may take to answer it.
const PATIENCE: Duration = Duration::from_secs(10);

/// How long a page's sign of life is held open, before it must send another.
const PRESENCE: Duration = Duration::from_secs(30);

impl Server {
    pub(super) fn start(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let mut token = [0; 16];
        getrandom::fill(&mut token).map_err(|error| io::Error::other(error.to_string()))?;
        let (port, token) =
            (listener.local_addr()?.port(), format!("{:032x}", u128::from_le_bytes(token)));
        let url = format!("http://127.0.0.1:{port}/?token={token}");

        let ((sender, requests), presence) = (crossbeam_channel::bounded(WAITING), Arc::new(()));
        let site = Site {
            port,
            token,
            page: crate::page::live().into(),
            requests: sender,
            presence: Arc::clone(&presence),
        };
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_io().enable_time().build()?;
        let listener = {
            let _inside = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        runtime.spawn(Arc::new(site).accept(listener));
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new()
            .name("townsfolk inspector".to_owned())
            .spawn(move || _ = runtime.block_on(stopped))?;
        Ok(Self { url, requests, presence, running: Some((stop, thread)) })
    }

    /// Whether any page is open.
    pub(super) fn has_visitors(&self) -> bool {
        Arc::strong_count(&self.presence) > 2
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            // The port is free once the thread has ended, however it did.
            let _ = thread.join();
        }
    }
}

impl Site {
    async fn accept(self: Arc<Self>, listener: tokio::net::TcpListener) {
        let room = Arc::new(Semaphore::new(CONNECTIONS));
        while let Ok(permit) = Arc::clone(&room).acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // The process may be out of file handles for the moment.
                sleep(Duration::from_millis(100)).await;
                continue;
            };
            let site = Arc::clone(&self);
            tokio::spawn(async move {
                let service = service_fn(async |request| {
                    let refused = |(status, why): Refusal| {
                        response(status, "text/plain; charset=utf-8", why.into())
                    };
                    Ok::<_, Infallible>(site.answer(request).await.unwrap_or_else(refused))
                });
                let mut http = http1::Builder::new();
                http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(LONGEST);
                // A connection that breaks is the browser's affair.
                let _ = http.serve_connection(TokioIo::new(stream), service).await;
                drop(permit);
            });
        }
    }

    async fn answer(&self, request: hyper::Request<Incoming>) -> Result<Response, Refusal> {
        self.admit(request.uri(), request.headers())?;
        match (request.method(), request.uri().path()) {
            (&Method::GET, "/") => {
                Ok(response(StatusCode::OK, "text/html; charset=utf-8", self.page.clone()))
            }
            (&Method::POST, "/ask") => self.ask(request.into_body()).await,
            // A page that closes or crashes breaks the connection, which drops this future.
            (&Method::POST, "/presence") => {
                let _present = Arc::clone(&self.presence);
                sleep(PRESENCE).await;
                Ok(response(StatusCode::OK, "application/json", "{}".into()))
            }
            _ => Err((StatusCode::NOT_FOUND, "There is nothing here.")),
        }
    }

    /// Checking the host stops a site whose name has been pointed at this machine, and checking the origin stops any other site.
    fn admit(&self, uri: &Uri, headers: &HeaderMap) -> Result<(), Refusal> {
        let refuse = |why| Err((StatusCode::FORBIDDEN, why));
        let host =
            headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        let name = host
            .strip_suffix(&format!(":{}", self.port))
            .or(Some(host).filter(|_| self.port == 80));
        let token =
            uri.query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("token="));
        if !matches!(name, Some("127.0.0.1" | "localhost")) {
            refuse("The inspector answers only as 127.0.0.1 or localhost.")
        } else if headers
            .get_all(header::ORIGIN)
            .iter()
            .any(|origin| *origin != format!("http://{host}"))
        {
            refuse("The inspector answers only its own page.")
        } else if !constant_time_eq::constant_time_eq(
            token.unwrap_or_default().as_bytes(),
            self.token.as_bytes(),
        ) {
            refuse(
                "Open the whole address that the game gave, with its token. Each run has a new one.",
            )
        } else {
            Ok(())
        }
    }

    async fn ask(&self, body: Incoming) -> Result<Response, Refusal> {
        const TOO_LARGE: Refusal =
            (StatusCode::PAYLOAD_TOO_LARGE, "A request can have at most 16 KiB.");
        if body.size_hint().lower() > LONGEST as u64 {
            return Err(TOO_LARGE);
        }
        let body = match timeout(PATIENCE, Limited::new(body, LONGEST).collect()).await {
            Ok(Ok(body)) => body.to_bytes(),
            Ok(Err(error)) if error.is::<LengthLimitError>() => return Err(TOO_LARGE),
            _ => return Err((StatusCode::REQUEST_TIMEOUT, "The request did not arrive whole.")),
        };
        let request = match serde_json::from_slice(&body) {
            Ok(request) => request,
            Err(error) => {
                return Ok(response(
                    StatusCode::BAD_REQUEST,
                    "text/plain; charset=utf-8",
                    error.to_string().into(),
                ));
            }
        };
        // If the queue is full, the reply is dropped with the request.
        let (reply, answer) = oneshot::channel();
        let _ = self.requests.try_send((request, reply));
        let answer = timeout(PATIENCE, answer).await.ok().and_then(Result::ok);
        let answer = answer.unwrap_or_else(|| json!({ "is_busy": true }));
        Ok(response(StatusCode::OK, "application/json", answer.to_string().into()))
    }
}

fn response(status: StatusCode, kind: &'static str, body: Bytes) -> Response {
    let headers: [(HeaderName, &str); 5] = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
    ];
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
