//! The chart: a pair of bars for each chosen row, scaled to the longer of the two.

use crate::row::Row;

const WIDTH: usize = 860;
const MARGIN: usize = 16;
const LONGEST_BAR: f64 = 440.0;
const ROW_HEIGHT: usize = 66;

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('`', "")
}

fn bar(y: usize, share: f64, colour: &str, label: &str) -> String {
    let width = (share * LONGEST_BAR).max(1.0) as usize;
    let (x, baseline, label) = (MARGIN + width + 6, y + 12, escape(label));
    format!(
        "<rect x=\"{MARGIN}\" y=\"{y}\" width=\"{width}\" height=\"15\" fill=\"{colour}\"/>\n\
         <text x=\"{x}\" y=\"{baseline}\">{label}</text>\n"
    )
}

pub fn draw(rows: &[Row]) -> String {
    let mut body = String::new();
    let mut y = 2 * MARGIN;
    for row @ Row {
        ours, peer, theirs, ..
    } in rows.iter().filter(|row| row.is_charted)
    {
        let (title, measure, longest) = (escape(&row.work), row.measure(), ours.0.max(theirs.0));
        body += &format!(
            "<text x=\"{MARGIN}\" y=\"{y}\" font-weight=\"bold\">{title}: {measure}</text>\n"
        );
        body += &bar(
            y + 7,
            ours.0 / longest,
            "#0969da",
            &format!("rcir: {ours}, {}", row.ratio()),
        );
        body += &bar(
            y + 25,
            theirs.0 / longest,
            "#afb8c1",
            &format!("{peer}: {theirs}"),
        );
        y += ROW_HEIGHT;
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{y}\" \
         font-family=\"sans-serif\" font-size=\"13\" fill=\"#1f2328\">\n\
         <title>rcir beside its peers; shorter is better</title>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
    )
}
