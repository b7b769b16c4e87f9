//! Which tiles go in which pattern.

use super::order::MOST_TILES;
use crate::Shape;
use crate::puzzle::Frame;

/// The largest board that has tables.
pub const MOST_CELLS: usize = 25;

/// Two ways to add up a bound, of which a search takes the larger. Where the frame has a mirror,
/// the second is the first one's tables, applied to the mirrored board.
#[derive(Clone, Debug)]
pub struct Plan {
    pub frame: Frame,
    pub views: [View; 2],
    /// Whether the second view sees rows as columns.
    pub is_transposed: bool,
}

#[derive(Clone, Debug)]
pub struct View {
    /// Where the view sees each cell.
    pub cells: [u8; 32],
    /// Each pattern's home cells.
    pub patterns: Vec<u32>,
}

impl Plan {
    /// With the largest patterns whose tiles have at most `placings` ways to lie.
    pub fn within(frame: Frame, placings: usize) -> Self {
        let Frame { shape, home } = frame;
        let ways = |size: usize| (0..size).map(|taken| shape.cells() - taken).product::<usize>();
        let sizes = 1..=MOST_TILES.min(shape.cells() - 1);
        let size = sizes.take_while(|&size| ways(size) <= placings).last().unwrap_or(1);
        let drawn = DRAWN.iter().map(|drawing| drawn(drawing)).find(|(drawn, patterns)| {
            *drawn == frame
                && patterns.iter().map(|set| set.count_ones()).max() == Some(size as u32)
        });
        let strips = |cells: Vec<usize>| -> Vec<u32> {
            let tiles: Vec<u32> =
                cells.iter().filter(|&&cell| cell != home).map(|cell| 1 << cell).collect();
            tiles.chunks(size).map(|tiles| tiles.iter().sum()).collect()
        };
        // Bands two cells wide, walked up and down, cut into patterns that are compact.
        let mut by_bands: Vec<usize> = (0..shape.cells()).collect();
        by_bands.sort_by_key(|&cell| {
            let (row, col) = shape.place(cell);
            let band = if shape.cols == 3 { 0 } else { (shape.cols - 1 - col) / 2 };
            (band, if band % 2 == 0 { shape.rows - row } else { row })
        });
        let first = drawn.map_or_else(|| strips(by_bands), |(_, patterns)| patterns);
        Self::new(frame, first, strips((0..shape.cells()).collect()))
    }

    /// From one drawing, or from two with a `|` between them for a frame without a mirror.
    pub(super) fn drawn(drawings: &str) -> Self {
        let (first, second) = drawings.split_once(" | ").unwrap_or((drawings, drawings));
        let (frame, first) = drawn(first);
        Self::new(frame, first, drawn(second).1)
    }

    /// `second` serves if the frame has no mirror.
    fn new(frame: Frame, first: Vec<u32>, second: Vec<u32>) -> Self {
        let Frame { shape, home } = frame;
        let (row, col) = shape.place(home);
        let view = |patterns, see: &dyn Fn((usize, usize)) -> usize| View {
            cells: std::array::from_fn(|cell| see(shape.place(cell % shape.cells())) as u8),
            patterns,
        };
        let plain = |(row, col)| row * shape.cols + col;
        let is_transposed = shape.rows == shape.cols && row == col;
        let second = if is_transposed {
            view(first.clone(), &|(row, col)| plain((col, row)))
        } else if 2 * col + 1 == shape.cols {
            view(first.clone(), &|(row, col)| plain((row, shape.cols - 1 - col)))
        } else {
            view(second, &plain)
        };
        Self { frame, views: [view(first, &plain), second], is_transposed }
    }
}

/// Partitions that beat the general rule: a letter for each pattern, and `.` for the blank. The
/// good ones shut the blank's home in with one pattern, and differ from their mirror image.
const DRAWN: &[&str] = &[
    ".aab aaab ccbb cccb",
    ".aab aaab accb cccc",
    ".aabb aaabb cccbd ccedd eeedd",
    ".aabb eaabb eeffd ecffd ccddd",
];

fn drawn(drawing: &str) -> (Frame, Vec<u32>) {
    let rows: Vec<&str> = drawing.split(' ').collect();
    let (shape, cells) = (Shape::new(rows.len(), rows[0].len()), rows.concat());
    let set = |letter| cells.match_indices(letter).map(|(cell, _)| 1 << cell).sum();
    let frame = Frame { shape, home: cells.find('.').expect("a drawing has a blank") };
    (frame, ('a'..).map(set).take_while(|&set| set != 0).collect())
}
