//! `jounce edit`: the live editor, served to the user's browser.
//!
//! The engineering is in the [`editor`] crate. Here `server` takes the page's requests once `guard`
//! has let them in, `session` carries them out, and `workspace` keeps the files on disk.

mod assets;
mod guard;
mod products;
mod recovery;
mod server;
mod session;
mod stage;
mod workspace;

use std::fmt;
use std::path::PathBuf;

use search::Observer;
use serde::{Deserialize, Serialize};

use self::server::Server;
use self::session::Session;
use self::stage::Stage;
use super::Common;
use crate::Error;

/// What to edit.
#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// A suspension, a study, a vehicle, or a file to import [default: choose in the browser]
    pub file: Option<PathBuf>,
    /// The port to listen on, on this machine alone [default: a free one]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Print the address, and open no browser
    #[arg(long)]
    pub no_open: bool,
}

/// Where an editor listens.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The address to open. It holds the token that every request needs.
    pub url: String,
}

/// An editor that listens, and has not begun to answer.
pub struct Listening {
    server: Server,
    opens_browser: bool,
}

/// Opens the file and starts to listen. New files go beside it, or else into the folder `common.out`
/// or the current one.
pub fn listen(options: &Options, common: &Common) -> Result<Listening, Error> {
    let stage = options.file.as_deref().map_or(Ok(Stage::Start), Stage::open)?;
    let beside = options.file.as_ref().and_then(|file| file.parent());
    let folder = beside.or(common.out.as_deref()).unwrap_or("".as_ref());
    let server = Server::bind(options.port.unwrap_or(0), Session::new(stage, folder.into())?)?;
    Ok(Listening { server, opens_browser: !options.no_open })
}

impl Listening {
    /// Its address.
    pub fn summary(&self) -> Summary {
        Summary { url: self.server.url() }
    }

    /// Answers the page until the observer says to stop.
    pub fn serve(self, observer: Observer) -> Summary {
        let summary = self.summary();
        if self.opens_browser {
            // With no browser to open, the printed address still serves.
            _ = open::that_detached(&summary.url);
        }
        self.server.serve(observer);
        summary
    }
}

/// Runs the editor until the observer says to stop.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    Ok(listen(options, common)?.serve(observer))
}

impl super::Summary for Summary {}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "The editor is at {}\nCtrl-C ends it. Unsaved edits are kept for next time.",
            self.url
        )
    }
}
