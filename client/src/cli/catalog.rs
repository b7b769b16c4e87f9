//! The daemon's commands, as `describe` gives them.

use anyhow::Context;
use serde_json::{Map, Value};
use solverd_protocol::{IMPLIED_ACTIONS, words};

use crate::{Connection, Fields, Request};

#[derive(Debug)]
pub struct Catalog {
    pub commands: Vec<Command>,
    /// The judge's problems.
    pub problems: Vec<String>,
}

#[derive(Debug)]
pub struct Command {
    pub method: String,
    pub solver: String,
    pub action: String,
    pub summary: String,
    pub usage: String,
    pub writes: bool,
    pub prints: bool,
    pub arguments: Vec<String>,
    pub options: Vec<String>,
    pub fields: Vec<Field>,
    pub row: Vec<Field>,
    pub examples: Vec<String>,
    pub params_schema: Map<String, Value>,
    pub result_schema: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub shape: Shape,
}

/// How a field's text becomes JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Text,
    /// It is JSON already.
    Literal,
    TextList,
    LiteralList,
}

impl Catalog {
    /// With a `solver`, it has only that one's commands: reading the schemas is most of the time.
    pub async fn fetch(connection: &mut Connection, solver: Option<&str>) -> anyhow::Result<Self> {
        let is_wanted = |row: &&Fields<'_>| {
            let name = row.get("solver").unwrap_or_default();
            solver.is_none_or(|solver| solver.eq_ignore_ascii_case(&name))
        };
        let described = connection.call(&Request::new("describe")).await?.rows;
        let commands = described.iter().filter(is_wanted).map(Command::read).collect::<Option<_>>();
        let problems = connection.call(&Request::new("judge list")).await?.rows;
        Ok(Self {
            commands: commands.context("the daemon's `describe` lacks a field")?,
            problems: problems.iter().filter_map(|row| row.parse("name")).collect(),
        })
    }

    /// The command that a request line means.
    pub fn find(&self, line: &str) -> Option<&Command> {
        self.position(line).map(|at| &self.commands[at])
    }

    /// Its place in `commands`.
    pub fn position(&self, line: &str) -> Option<usize> {
        let mut words = line.split_ascii_whitespace();
        let solver = words.next()?;
        let with_action = |action: &str| {
            self.commands.iter().position(|command| {
                command.solver.eq_ignore_ascii_case(solver)
                    && command.action.eq_ignore_ascii_case(action)
            })
        };
        words.next().into_iter().chain(IMPLIED_ACTIONS).find_map(with_action)
    }

    /// The commands of each first word.
    pub fn groups(&self) -> impl Iterator<Item = &[Command]> {
        self.commands.chunk_by(|a, b| a.solver == b.solver)
    }

    /// The words that may follow a command's name: `KEY=`, `KEY=CHOICE`, and the names of things.
    pub fn suggestions(&self, command: &Command) -> Vec<String> {
        let mut words = match command.arguments.first().map(String::as_str) {
            Some("problem") => self.problems.clone(),
            Some("solver") => self.groups().map(|group| group[0].solver.clone()).collect(),
            _ => Vec::new(),
        };
        for key in &command.options {
            let schema = command.param(key);
            match schema["enum"].as_array() {
                Some(choices) => words.extend(
                    choices
                        .iter()
                        .filter_map(Value::as_str)
                        .map(|choice| format!("{key}={choice}")),
                ),
                None if schema["type"] == "boolean" => {
                    words.extend(["true", "false"].map(|choice| format!("{key}={choice}")))
                }
                None => words.push(format!("{key}=")),
            }
        }
        words
    }
}

impl Command {
    fn read(row: &Fields<'_>) -> Option<Self> {
        let list = |key| Some(row.list(key)?.into_iter().map(String::from).collect::<Vec<_>>());
        let result: Value = row.parse("result_schema")?;
        let fields = |key, object: &Value| {
            let field =
                |name: String| Field { shape: Shape::of(&object["properties"][&name]), name };
            Some(list(key)?.into_iter().map(field).collect())
        };
        Some(Self {
            method: row.parse("command")?,
            solver: row.parse("solver")?,
            action: row.parse("action")?,
            summary: row.parse("summary")?,
            usage: row.parse("usage")?,
            writes: row.get("effect")? == "writes",
            prints: row.parse("prints")?,
            arguments: list("arguments")?,
            options: list("options")?,
            fields: fields("fields", &result)?,
            row: fields("row", &result["properties"]["rows"]["items"])?,
            examples: list("examples")?,
            params_schema: row.parse("params_schema")?,
            result_schema: result.as_object()?.clone(),
        })
    }

    /// Whether its picture is its rows as a table with bars.
    pub fn is_comparison(&self) -> bool {
        self.action == "explain"
    }

    /// A parameter's schema, or null.
    pub fn param(&self, key: &str) -> &Value {
        let properties = self.params_schema.get("properties").and_then(Value::as_object);
        let found =
            properties.into_iter().flatten().find(|(name, _)| words::is_same_key(name, key));
        found.map_or(&Value::Null, |(_, schema)| schema)
    }
}

impl Shape {
    fn of(schema: &Value) -> Self {
        match schema["type"].as_str() {
            None | Some("string") => Self::Text,
            Some("array") if Self::of(&schema["items"]) == Self::Text => Self::TextList,
            Some("array") => Self::LiteralList,
            Some(_) => Self::Literal,
        }
    }

    pub fn among(fields: &[Field], name: &str) -> Self {
        fields.iter().find(|field| field.name == name).map(|field| field.shape).unwrap_or_default()
    }
}
