//! Lets in only the editor's own page.
//!
//! Any web page can make a browser send a request to a local port. It cannot know the token, and it
//! cannot forge the `Origin` header. A name of its own that it points at this machine shows in `Host`.

use tiny_http::Request;

pub(super) struct Guard {
    token: String,
    port: u16,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self, getrandom::Error> {
        Ok(Self { token: format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?), port })
    }

    /// The page's address. The token is a folder in it, so every relative address carries it too.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// What a request asks for, after the token, unless it is refused.
    pub fn admit<'a>(&self, request: &'a Request) -> Option<&'a str> {
        let header = |name: &'static str| {
            let named = request.headers().iter().filter(move |header| header.field.equiv(name));
            named.map(|header| header.value.as_str())
        };
        let [host] = Vec::from_iter(header("Host"))[..] else { return None };
        let is_local =
            ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port));
        let is_same_origin = header("Origin").all(|origin| origin == format!("http://{host}"));
        let (token, path) = request.url().strip_prefix('/')?.split_once('/')?;
        (is_local && is_same_origin && self.is_token(token)).then_some(path)
    }

    /// Every byte is compared, so that the time taken does not tell how much of a guess was right.
    fn is_token(&self, given: &str) -> bool {
        let differences =
            given.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        given.len() == self.token.len() && differences == 0
    }
}
