//! A request, split far enough to route it and to address its reply.

use bytes::Bytes;

use crate::{Address, Args, Error, Result, Spelling, jsonrpc};

const LONGEST_TAG: usize = 128;
/// A smaller body is copied when it is kept, so that it doesn't keep the whole read buffer.
const SHARED_BODY: usize = 64 << 10;

/// A line and its body, as they came off the wire.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// Only the start of the line, when it was over-long.
    pub line: Bytes,
    pub body: Option<Bytes>,
    /// Why framing refused it. It is still answered, under its tag.
    pub fault: Option<Box<Error>>,
    /// The input ended before the line did.
    pub cut_short: bool,
}

/// A frame that is borrowed: from a [`Frame`], or straight from the read buffer.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameRef<'a> {
    pub line: &'a [u8],
    /// The line, if it is known to be UTF-8.
    text: Option<&'a str>,
    pub body: Option<&'a Bytes>,
    pub fault: Option<&'a Error>,
    pub cut_short: bool,
}

impl Frame {
    pub fn borrow(&self) -> FrameRef<'_> {
        let Self { line, body, fault, cut_short } = self;
        FrameRef {
            line,
            text: None,
            body: body.as_ref(),
            fault: fault.as_deref(),
            cut_short: *cut_short,
        }
    }
}

impl<'a> From<&'a str> for FrameRef<'a> {
    #[inline(always)]
    fn from(line: &'a str) -> Self {
        Self { line: line.as_bytes(), text: Some(line), ..Self::default() }
    }
}

impl<'a> FrameRef<'a> {
    #[inline(always)]
    pub(crate) fn text(&self) -> Result<&'a str> {
        self.text.map_or_else(|| str::from_utf8(self.line), Ok).map_err(|cause| {
            Error::bad_request(format!("byte {} of the line isn't UTF-8", cause.valid_up_to() + 1))
        })
    }

    #[inline]
    pub fn is_json(&self) -> bool {
        matches!(self.line.first(), Some(b'{' | b'['))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub(crate) spelling: Spelling,
    /// The solver, or the daemon command.
    pub name: &'a str,
    /// In text, the second word, whether or not it is an action.
    pub action: &'a str,
    /// As they were spelled: words, or a JSON object.
    pub arguments: &'a str,
    pub(crate) body: Option<&'a Bytes>,
}

/// A routed request that outlives the read buffer.
#[derive(Debug)]
pub struct KeptRequest {
    spelling: Spelling,
    action: Box<str>,
    arguments: Box<str>,
    body: Option<Bytes>,
}

impl KeptRequest {
    pub fn borrow(&self) -> Request<'_> {
        let Self { spelling, action, arguments, body } = self;
        Request { spelling: *spelling, name: "", action, arguments, body: body.as_ref() }
    }
}

impl<'a> Request<'a> {
    /// Splits a text frame. Even if that fails, `address` gets the tag.
    #[inline(always)]
    pub fn from_text(frame: FrameRef<'a>, address: &mut Address) -> Result<Self> {
        let mut start = 0;
        if frame.line.first() == Some(&b'@') {
            start = word_length(frame.line);
            address.tag = Some(read_tag(&frame.line[1..start])?);
        }
        if let Some(fault) = frame.fault {
            return Err(fault.clone());
        }
        let (name, arguments) = split_word(frame.text()?[start..].trim_ascii_start());
        if name.is_empty() {
            return Err(Error::bad_request("the line has no command; `help` lists them"));
        }
        let arguments = arguments.trim_ascii_start();
        let action = split_word(arguments).0;
        Ok(Self { spelling: Spelling::Text, name, action, arguments, body: frame.body })
    }

    /// Records that the action names a command, and so is no argument.
    #[inline]
    pub fn take_action(&mut self) {
        if self.spelling == Spelling::Text {
            self.arguments = self.arguments[self.action.len()..].trim_ascii_start();
        }
    }

    /// Whether the action may be left for the first argument. A JSON method's can't be.
    #[inline]
    pub fn may_lack_action(&self) -> bool {
        self.spelling == Spelling::Text || self.action.is_empty()
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.arguments.len() + self.body.map_or(0, Bytes::len)
    }

    pub fn keep(&self) -> KeptRequest {
        let keep = |body: &Bytes| {
            if body.len() < SHARED_BODY { Bytes::copy_from_slice(body) } else { body.clone() }
        };
        // It is kept only to suggest the action that was meant.
        let action = if self.action.len() <= LONGEST_TAG { self.action } else { "" }.into();
        KeptRequest {
            spelling: self.spelling,
            action,
            arguments: self.arguments.into(),
            body: self.body.map(keep),
        }
    }

    /// Fills `args` from the request, and checks them against their command.
    #[inline(always)]
    pub fn bind(&self, args: &mut Args<'a>) -> Result<()> {
        self.read_arguments(args, true)?;
        if let Some(body) = self.body {
            args.set(args.body_param()?, utf8_body(body)?.into())?;
        }
        args.check_complete()
    }

    /// Enough of [`bind`](Self::bind) to read the options, which leaves a large body alone.
    pub fn bind_options(&self, args: &mut Args<'a>) -> Result<()> {
        self.read_arguments(args, false)
    }

    #[inline(always)]
    fn read_arguments(&self, args: &mut Args<'a>, with_body: bool) -> Result<()> {
        match self.spelling {
            Spelling::Text => args.read_words(self.arguments),
            Spelling::Json => jsonrpc::read_params(self.arguments, args, with_body),
        }
    }
}

#[inline(always)]
fn word_length(text: &[u8]) -> usize {
    text.iter().position(|&byte| byte <= b' ' && byte.is_ascii_whitespace()).unwrap_or(text.len())
}

#[inline(always)]
fn split_word(text: &str) -> (&str, &str) {
    text.split_at(word_length(text.as_bytes()))
}

fn read_tag(bytes: &[u8]) -> Result<Box<str>> {
    let is_tag = |tag: &&str| {
        (1..=LONGEST_TAG).contains(&tag.len()) && !tag.contains(crate::words::is_unprintable)
    };
    str::from_utf8(bytes).ok().filter(is_tag).map(Box::from).ok_or_else(|| {
        Error::bad_request(format!(
            "a tag is `@` and then 1 to {LONGEST_TAG} bytes of printable text"
        ))
    })
}

fn utf8_body(body: &[u8]) -> Result<&str> {
    let text = simdutf8::compat::from_utf8(body).map_err(|cause| {
        let valid = &body[..cause.valid_up_to()];
        let line = memchr::memchr_iter(b'\n', valid).count() + 1;
        let byte = valid.len() - memchr::memrchr(b'\n', valid).map_or(0, |at| at + 1) + 1;
        Error::bad_input(format!("line {line}: byte {byte} isn't UTF-8; save the file as UTF-8"))
    })?;
    Ok(text.trim_start_matches('\u{feff}'))
}
