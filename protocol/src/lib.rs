//! The solverd line protocol.
//!
//! A [`Command`] is declared once. A [`Request`], spelled as text or as JSON-RPC, is bound to that
//! declaration to give [`Args`], and a [`Reply`] writes the answer in the request's own spelling.

mod args;
#[cfg(feature = "codec")]
pub mod codec;
mod command;
mod error;
pub mod framing;
pub mod jsonrpc;
mod line;
mod lists;
mod members;
pub mod options;
pub mod paths;
mod reply;
mod request;
mod value;
pub mod words;

pub use args::{Args, FromArg};
pub use command::{Command, Effect, Field, IMPLIED_ACTIONS, Kind, Param, Role, Type};
pub use error::{Code, Error, Result, excerpt, nearest, suggestion};
pub use line::{Line, Status};
pub use lists::JsonLists;
pub use reply::{Address, Reply, Spelling};
pub use request::{Frame, FrameRef, KeptRequest, Request};
pub use value::{List, Number, Style, Value};

/// The `protocol=` number that `hello` reports.
pub const VERSION: u32 = 1;
