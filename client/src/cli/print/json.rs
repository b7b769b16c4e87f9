//! A reply as the object that JSON-RPC would give as its result.

use solverd_protocol::{JsonLists, List, Number, Style, Value, words};

use crate::cli::catalog::{Command, Field, Shape};
use crate::{Fields, Line};

#[derive(Clone, Default)]
pub struct Object(JsonLists);

impl Object {
    pub fn line(&mut self, command: Option<&Command>, line: &Line<'_>, out: &mut Vec<u8>) {
        let (row_fields, ok_fields) =
            command.map_or((&[][..], &[][..]), |command| (&command.row, &command.fields));
        match line {
            Line::Progress(_) => {}
            Line::Row(row) => {
                let members = self.0.row();
                write_members(row, row_fields, members);
                JsonLists::close(members, JsonLists::ROW_END);
            }
            Line::Text(text) => self.0.text(text),
            Line::Ok(fields) => {
                self.open(!row_fields.is_empty(), out);
                write_members(fields, ok_fields, out);
                JsonLists::close(out, b"}\n");
            }
            Line::Err(refusal) => {
                self.open(false, out);
                out.extend(format!(r#""error":{{"code":"{}","message":"#, refusal.code).bytes());
                words::write_json(out, &refusal.message);
                out.extend_from_slice(b"}}\n");
            }
        }
    }

    fn open(&mut self, listing: bool, out: &mut Vec<u8>) {
        out.push(b'{');
        self.0.move_into(out, listing);
    }
}

fn write_members(fields: &Fields<'_>, declared: &[Field], out: &mut Vec<u8>) {
    for (key, raw) in fields.spelled() {
        words::write_json(out, key);
        out.push(b':');
        let (text, items) =
            (|| words::unquote(raw).unwrap_or_default(), || words::list(raw).unwrap_or_default());
        match Shape::among(declared, key) {
            Shape::Text => text().write(out, Style::Json),
            Shape::Literal => Number(text()).write(out, Style::Json),
            Shape::TextList => List(items()).write(out, Style::Json),
            Shape::LiteralList => List(items().into_iter().map(Number)).write(out, Style::Json),
        }
        out.push(b',');
    }
}
