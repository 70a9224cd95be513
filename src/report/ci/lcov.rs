//! Coverage as a tracefile of lcov. A count is 1 for what a test reaches, and else 0.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::program::ProbeKind;
use crate::report::Report;
use crate::report::lines::{CoveredFile, Point};
use crate::report::screen::legible;

pub fn write<'r>(
    reports: impl IntoIterator<Item = &'r Report<'r>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut files = reports.into_iter().flat_map(Report::covered_files);
    files.try_for_each(|file| write_record(&file, out))
}

fn write_record(file: &CoveredFile, out: &mut dyn Write) -> io::Result<()> {
    let points = || file.lines.iter().flat_map(|(line, it)| it.iter().map(move |it| (line, it)));
    writeln!(out, "TN:\nSF:{}", field(&file.source.name))?;

    let mut predicates = BTreeMap::new();
    for (line, point) in points().filter(|(_, point)| point.probe.kind == ProbeKind::Clause) {
        // A comma would end the name.
        let name = field(&point.probe.predicate.to_string()).replace(',', "\\x2C\\");
        predicates.entry(name).or_insert((line, false)).1 |= point.is_reached;
    }
    for (name, (line, is_reached)) in &predicates {
        writeln!(out, "FN:{line},{name}\nFNDA:{},{name}", u8::from(*is_reached))?;
    }
    write_totals("FN", predicates.values().map(|(_, is_reached)| *is_reached), out)?;

    let is_reached = |points: &Vec<Point>| points.iter().any(|point| point.is_reached);
    for (line, points) in &file.lines {
        for (number, point) in points.iter().enumerate() {
            writeln!(out, "BRDA:{line},0,{number},{}", u8::from(point.is_reached))?;
        }
    }
    write_totals("BR", points().map(|(_, point)| point.is_reached), out)?;
    for (line, points) in &file.lines {
        writeln!(out, "DA:{line},{}", u8::from(is_reached(points)))?;
    }
    write_totals("L", file.lines.values().map(is_reached), out)?;
    writeln!(out, "end_of_record")
}

fn write_totals(
    prefix: &str,
    reached: impl Iterator<Item = bool>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (found, hit) = reached.fold((0, 0), |(found, hit), it| (found + 1, hit + usize::from(it)));
    writeln!(out, "{prefix}F:{found}\n{prefix}H:{hit}")
}

/// Text that cannot end its line.
fn field(text: &str) -> String {
    legible(text).replace('\n', "\\n")
}
