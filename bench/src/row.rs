//! One comparison, and the table of many.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Seconds,
    /// Bytes of peak resident memory.
    Memory,
    /// Bytes of code and data.
    Code,
    Instructions,
}

/// A measurement. Less is always better.
#[derive(Clone, Copy)]
pub struct Figure(pub f64, pub Unit);

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self(seconds @ 1.0.., Unit::Seconds) => write!(f, "{seconds:.2} s"),
            Self(seconds, Unit::Seconds) => write!(f, "{:.1} ms", seconds * 1e3),
            Self(count @ 1e3.., Unit::Instructions) => f.write_str(&thousands(count as usize)),
            Self(count, Unit::Instructions) => write!(f, "{count:.1}"),
            Self(bytes @ 1e7.., _) => write!(f, "{:.0} MB", bytes / 1e6),
            Self(bytes @ 1e6.., _) => write!(f, "{:.1} MB", bytes / 1e6),
            Self(bytes, _) => write!(f, "{:.1} kB", bytes / 1e3),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Target {
    /// The peer's figure is at least this many times rcir's.
    Better(f64),
    /// rcir's figure is at most this many times the peer's.
    Within(f64),
    /// rcir's figure is below this, whatever the peer's.
    Below(f64),
    None,
}

pub struct Row {
    pub work: String,
    pub ours: Figure,
    pub peer: String,
    pub theirs: Figure,
    target: Target,
    pub is_charted: bool,
}

impl Row {
    pub fn new(work: &str, ours: Figure, peer: &str, theirs: Figure, target: Target) -> Self {
        Self {
            work: work.into(),
            ours,
            peer: peer.into(),
            theirs,
            target,
            is_charted: false,
        }
    }

    /// Puts the row in the chart too, if `condition` holds.
    pub fn charted_if(self, condition: bool) -> Self {
        Self {
            is_charted: condition,
            ..self
        }
    }

    pub fn is_met(&self) -> Option<bool> {
        let (ours, theirs) = (self.ours.0, self.theirs.0);
        match self.target {
            Target::Better(times) => Some(ours * times <= theirs),
            Target::Within(times) => Some(ours <= theirs * times),
            Target::Below(limit) => Some(ours < limit),
            Target::None => None,
        }
    }

    /// What is measured, then the words for having less and more of it.
    fn words(&self) -> [&'static str; 3] {
        match self.ours.1 {
            Unit::Seconds => ["time", "faster", "slower"],
            Unit::Memory => ["memory", "less", "more"],
            Unit::Code => ["code and data", "smaller", "larger"],
            Unit::Instructions => ["instructions", "fewer", "more"],
        }
    }

    pub fn measure(&self) -> &'static str {
        self.words()[0]
    }

    pub fn ratio(&self) -> String {
        let [_, better, worse] = self.words();
        match self.ours.0 / self.theirs.0 {
            ratio if matches!(self.target, Target::Within(_)) => format!("{ratio:.2}x as much"),
            ratio if ratio > 1.0 => format!("{ratio:.2}x {worse}"),
            ratio => format!("{:.2}x {better}", ratio.recip()),
        }
    }

    fn verdict(&self) -> String {
        let [_, better, worse] = self.words();
        let target = match self.target {
            Target::Better(1.0) => format!("no {worse}"),
            Target::Better(times) => format!("{times}x {better}"),
            Target::Within(times) => format!("at most {times}x"),
            Target::Below(limit) => format!("under {}", Figure(limit, self.ours.1)),
            Target::None => return "none".into(),
        };
        let verdict = if self.is_met() == Some(true) {
            "met"
        } else {
            "**missed**"
        };
        format!("{target}: {verdict}")
    }
}

pub fn table(rows: &[Row]) -> String {
    let mut lines = vec![
        "| work | measure | rcir | beside | its figure | ratio | target |".to_string(),
        "| --- | --- | ---: | --- | ---: | --- | --- |".to_string(),
    ];
    lines.extend(rows.iter().map(
        |row @ Row {
             work,
             ours,
             peer,
             theirs,
             ..
         }| {
            let (measure, ratio, verdict) = (row.measure(), row.ratio(), row.verdict());
            format!("| {work} | {measure} | {ours} | {peer} | {theirs} | {ratio} | {verdict} |")
        },
    ));
    lines.join("\n")
}

fn thousands(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// "1 kernel", or "10,000 kernels".
pub fn counted(count: usize, plural: &str) -> String {
    let noun = match count {
        1 if plural.ends_with("ches") => plural.trim_end_matches("es"),
        1 => plural.trim_end_matches('s'),
        _ => plural,
    };
    format!("{} {noun}", thousands(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(ours: f64, theirs: f64, target: Target) -> String {
        let [ours, theirs] = [ours, theirs].map(|value| Figure(value, Unit::Seconds));
        let text = table(&[Row::new("w", ours, "p", theirs, target)]);
        text.lines().last().unwrap().into()
    }

    #[test]
    fn verdicts_follow_the_ratio() {
        assert_eq!(
            line(0.5, 1.5, Target::Better(3.0)),
            "| w | time | 500.0 ms | p | 1.50 s | 3.00x faster | 3x faster: met |"
        );
        assert!(line(2.0, 1.0, Target::Better(1.0)).ends_with("slower | no slower: **missed** |"));
        assert!(line(1.6, 1.0, Target::Within(1.5)).ends_with("at most 1.5x: **missed** |"));
        assert!(line(1.4, 1.0, Target::Within(1.5)).ends_with("at most 1.5x: met |"));
        assert!(line(1.0, 9.0, Target::Below(1.0)).ends_with("under 1.00 s: **missed** |"));
    }
}
