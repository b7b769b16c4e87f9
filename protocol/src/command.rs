//! Commands as plain data. Parsing, help, JSON params, completion and tools all read these.

/// The actions that a request without one can mean, in order: a solver's default action, and the
/// empty one of a daemon command.
pub const IMPLIED_ACTIONS: [&str; 2] = ["solve", ""];

/// What running a command does to stored data, which decides how it may be run and retried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The reply depends on the request alone.
    Pure,
    /// The reply depends on stored data or the daemon's state.
    Reads,
    /// Changes stored data: a barrier on its connection, and never started twice.
    Writes,
    /// The reply depends on a seed.
    Random,
}

impl Effect {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pure => "pure",
            Self::Reads => "reads",
            Self::Writes => "writes",
            Self::Random => "random",
        }
    }
}

/// Where an argument stands in a text request. In JSON every argument is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// One word, by position.
    Word,
    /// All the remaining words, or the body.
    Input,
    /// The body only.
    Body,
    /// `KEY=VALUE`.
    Option,
}

/// What an argument may hold. It is checked before the command starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    /// Items joined with commas; read it with [`crate::Args::list`].
    List,
    Bool,
    /// A whole number from the first value to the second.
    Int(u64, u64),
    /// A decimal, kept as it was written so that the command can read it exactly.
    Number,
    Duration,
    Choice(&'static [&'static str]),
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::List => "list",
            Self::Bool => "bool",
            Self::Int(..) => "int",
            Self::Number => "number",
            Self::Duration => "duration",
            Self::Choice(_) => "choice",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: &'static str,
    /// [`name_hash`] of the name: every request looks several parameters up.
    pub(crate) id: u64,
    pub role: Role,
    pub kind: Kind,
    pub required: bool,
    pub default: Option<&'static str>,
    pub help: &'static str,
}

/// FNV-1a.
#[inline]
pub(crate) const fn name_hash(name: &str) -> u64 {
    let (mut hash, mut at) = (0xcbf2_9ce4_8422_2325_u64, 0);
    while at < name.len() {
        hash = (hash ^ name.as_bytes()[at] as u64).wrapping_mul(0x100_0000_01b3);
        at += 1;
    }
    hash
}

impl Param {
    const fn new(name: &'static str, role: Role, kind: Kind, help: &'static str) -> Self {
        let required = !matches!(role, Role::Option);
        Self { name, id: name_hash(name), role, kind, required, default: None, help }
    }

    pub const fn word(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self::new(name, Role::Word, kind, help)
    }

    pub const fn input(name: &'static str, help: &'static str) -> Self {
        Self::new(name, Role::Input, Kind::Text, help)
    }

    pub const fn body(help: &'static str) -> Self {
        Self::new("body", Role::Body, Kind::Text, help)
    }

    pub const fn option(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self::new(name, Role::Option, kind, help)
    }

    /// The same parameter, described for another command.
    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn optional(self) -> Self {
        Self { required: false, ..self }
    }

    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// The value that [`crate::Args`] gives when the request has none.
    pub const fn default(self, value: &'static str) -> Self {
        Self { required: false, default: Some(value), ..self }
    }

    pub fn takes_body(&self) -> bool {
        matches!(self.role, Role::Input | Role::Body)
    }
}

/// A reply field's JSON type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Text,
    Int,
    Number,
    Bool,
    /// A list of texts.
    List,
    IntList,
    /// In text, a string that holds the JSON.
    Object,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: &'static str,
    pub ty: Type,
    pub help: &'static str,
}

impl Field {
    pub const STATUS: Self =
        Self::new("status", Type::Text, "optimal, solved, unproven or unsolvable");
    pub const SEED: Self = Self::new("seed", Type::Int, "the seed that repeats this reply");

    pub const fn new(name: &'static str, ty: Type, help: &'static str) -> Self {
        Self { name, ty, help }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Command {
    /// The word after the solver's name; empty for a daemon command.
    pub action: &'static str,
    pub summary: &'static str,
    pub effect: Effect,
    pub params: &'static [Param],
    /// The fields of the `ok` line.
    pub fields: &'static [Field],
    /// The fields of each `row` line.
    pub row: &'static [Field],
    /// Whole requests, bodies included, that work when pasted.
    pub examples: &'static [&'static str],
    /// Whether its answer is `text` lines, even without `draw=true`.
    pub prints: bool,
    /// Whether it takes [`crate::options::COMMON`].
    pub common_options: bool,
    /// Whether the default deadline applies.
    pub timed: bool,
}

impl Command {
    pub const fn new(action: &'static str, effect: Effect, summary: &'static str) -> Self {
        Self {
            action,
            summary,
            effect,
            params: &[],
            fields: &[],
            row: &[],
            examples: &[],
            prints: false,
            common_options: true,
            timed: true,
        }
    }

    pub const fn params(self, params: &'static [Param]) -> Self {
        Self { params, ..self }
    }

    pub const fn fields(self, fields: &'static [Field]) -> Self {
        Self { fields, ..self }
    }

    pub const fn row(self, row: &'static [Field]) -> Self {
        Self { row, ..self }
    }

    pub const fn examples(self, examples: &'static [&'static str]) -> Self {
        Self { examples, ..self }
    }

    /// Answers with `text` lines: a picture, a file or a judge's output.
    pub const fn prints(self) -> Self {
        Self { prints: true, ..self }
    }

    /// Has a deadline only when the request sets one: for loads, exports and table builds.
    pub const fn untimed(self) -> Self {
        Self { timed: false, ..self }
    }

    /// Takes none of the common options.
    pub const fn plain(self) -> Self {
        Self { common_options: false, timed: false, ..self }
    }

    /// Its own parameters, then the common options that it takes.
    pub fn all_params(&self) -> impl Iterator<Item = &'static Param> + Clone + use<> {
        let common = if self.common_options { crate::options::COMMON } else { &[] };
        self.params.iter().chain(common)
    }
}
