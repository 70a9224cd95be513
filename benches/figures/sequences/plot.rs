//! Draws branches taken against runs.

use std::fmt::Write;

use super::machine::BRANCHES;
use super::{Curve, RUNS};

/// Runs are on a logarithmic scale.
pub fn plot(curves: &[(&str, Curve)]) -> Result<String, std::fmt::Error> {
    let x = |runs: usize| 50.0 + 400.0 * (runs as f64).ln() / (RUNS as f64).ln();
    let y = |branches: usize| 260.0 - 240.0 * branches as f64 / BRANCHES as f64;
    let mut svg = String::new();
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 480 305" width="640" font-family="sans-serif" font-size="11">"#
    )?;
    writeln!(svg, r#"<rect width="480" height="305" fill="white"/>"#)?;
    writeln!(svg, r#"<path d="M50 20V260H450" fill="none" stroke="gray"/>"#)?;
    writeln!(svg, r#"<text x="250" y="295">runs</text><text x="5" y="10">branches taken</text>"#)?;
    for runs in [1, 10, 100, 1_000, 10_000] {
        writeln!(svg, r#"<text x="{:.0}" y="276" text-anchor="middle">{runs}</text>"#, x(runs))?;
    }
    for branches in (0..=BRANCHES).step_by(100) {
        writeln!(
            svg,
            r#"<text x="44" y="{:.0}" text-anchor="end">{branches}</text>"#,
            y(branches) + 4.0
        )?;
    }
    for (row, ((name, curve), colour)) in
        curves.iter().zip(["#0072b2", "#d55e00", "#555"]).enumerate()
    {
        let point = |&(runs, branches)| format!("{:.0},{:.0}", x(runs), y(branches));
        let points: Vec<_> = curve.iter().map(point).collect();
        writeln!(
            svg,
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="2"/>"#,
            points.join(" ")
        )?;
        writeln!(svg, r#"<text x="65" y="{}" fill="{colour}">{name}</text>"#, 35 + 16 * row)?;
    }
    Ok(svg + "</svg>\n")
}
