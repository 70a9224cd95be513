//! A state machine as SVG and as a table. The crate `layout` places the shapes, and the page's
//! style colours them.

use std::collections::BTreeMap;

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point;
use layout::core::style::{LineStyleKind, StyleAttr};
use layout::std_shapes::shapes::{self, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use maud::{Markup, PreEscaped, html};

use super::parts::Scope;
use crate::report::Report;
use crate::report::sequence::{Arrow, Diagram, Node};
use crate::sequence::Survey;

/// A drawing with more arrows cannot be read, and is slow to lay out.
const MAX_ARROWS: usize = 60;
const MAX_LABEL: usize = 40;
/// The width that is allowed for a character.
const LETTER: usize = 8;
const MARGIN: f64 = 16.0;

/// The triggers from one node to another, and whether they are taken.
type Bundles<'d> = BTreeMap<(usize, usize, bool), Vec<&'d str>>;

pub fn machine(report: &Report<Survey>, diagram: &Diagram, scope: &Scope) -> Markup {
    let Diagram { nodes, arrows } = diagram;
    let mut bundles = Bundles::new();
    for Arrow { from, to, trigger, is_taken, .. } in arrows {
        let triggers = bundles.entry((*from, *to, *is_taken)).or_default();
        if !triggers.contains(&trigger.as_str()) {
            triggers.push(trigger);
        }
    }
    // Nodes are in the order in which they were found, so these are the arrows nearest the start.
    let mut ends: Vec<_> = bundles.keys().map(|&(from, to, _)| from.max(to)).collect();
    ends.sort_unstable();
    let drawn = ends.get(MAX_ARROWS).copied().unwrap_or(nodes.len());
    bundles.retain(|&(from, to, _), _| from.max(to) < drawn);
    html! {
        @if drawn < nodes.len() {
            p.notice {
                "The drawing has only the first " (drawn.saturating_sub(1)) " of "
                (report.suite.graph.locations.len()) " states. The table has them all, and "
                code { "--diagram" } " writes the whole machine for Graphviz."
            }
        }
        div.drawing tabindex="0" { (draw(&nodes[..drawn.max(1)], &bundles)) }
        p.aside { "A red state breaks a property. A dashed arrow is a transition that is never taken." }
        details {
            summary { "The arrows as a table" }
            div.scrolls { table {
                thead { tr { th { "From" } th { "On" } th { "To" } th { "Clause" } } }
                tbody { @for Arrow { from, to, trigger, clause, is_taken } in arrows { tr {
                    td { code { (nodes[*from].label) } }
                    td { code { (trigger) } }
                    td { @if *is_taken { code { (nodes[*to].label) } } @else { span.bad { "never taken" } } }
                    td { @if let Some((place, _)) = clause { (scope.position(&report.remark("", *place, String::new()))) } }
                } } }
            } }
        }
    }
}

fn draw(nodes: &[Node], bundles: &Bundles) -> Markup {
    let look = StyleAttr { font_size: LETTER, ..StyleAttr::simple() };
    let mut graph = VisualGraph::new(Orientation::TopToBottom);
    let mut add = |Node { label, is_faulty, .. }: &Node| {
        let label = cut(label);
        let size = Point::new((LETTER * (label.chars().count() + 3)) as f64, 32.0);
        let (shape, class) = (ShapeKind::Box(label), if *is_faulty { "faulty" } else { "state" });
        let sideways = Orientation::LeftToRight;
        graph.add_node(Element::create_with_properties(shape, look.clone(), sideways, size, class))
    };
    let handles: Vec<_> = nodes.iter().map(&mut add).collect();
    for (&(from, to, is_taken), triggers) in bundles {
        let line_style = if is_taken { LineStyleKind::Normal } else { LineStyleKind::Dashed };
        let plain = shapes::Arrow::simple(&cut(&triggers.join(", ")));
        let arrow = shapes::Arrow { line_style, look: look.clone(), ..plain };
        graph.add_edge(arrow, handles[from], handles[to]);
    }
    let mut canvas = Canvas { shapes: String::new(), labels: String::new(), corners: None };
    graph.do_it(false, false, false, &mut canvas);

    let (low, high) = canvas.corners.unwrap_or((Point::zero(), Point::zero()));
    let (low, size) =
        (low.sub(Point::splat(MARGIN)), high.sub(low).add(Point::splat(2.0 * MARGIN)));
    html! { svg role="img" aria-label="The state machine" width=(size.x.round()) height=(size.y.round())
        viewBox={ (pair(low)) " " (pair(size)) } {
        marker #head viewBox="0 0 10 10" refX="9" refY="5" markerWidth="7" markerHeight="7"
            orient="auto-start-reverse" { polygon points="0,0 10,5 0,10" {} }
        (PreEscaped(canvas.shapes)) (PreEscaped(canvas.labels))
    } }
}

fn cut(label: &str) -> String {
    match label.char_indices().nth(MAX_LABEL) {
        Some((end, _)) => format!("{}…", &label[..end]),
        None => label.to_owned(),
    }
}

fn pair(point: Point) -> String {
    format!("{:.0} {:.0}", point.x, point.y)
}

/// The labels come last, so that no arrow crosses one.
struct Canvas {
    shapes: String,
    labels: String,
    corners: Option<(Point, Point)>,
}

impl Canvas {
    fn include(&mut self, point: Point) {
        let (low, high) = self.corners.get_or_insert((point, point));
        *low = Point::new(low.x.min(point.x), low.y.min(point.y));
        *high = Point::new(high.x.max(point.x), high.y.max(point.y));
    }
}

impl RenderBackend for Canvas {
    fn draw_rect(
        &mut self,
        at: Point,
        size: Point,
        _: &StyleAttr,
        class: Option<String>,
        _: Option<ClipHandle>,
    ) {
        self.include(at);
        self.include(at.add(size));
        self.shapes += &html! {
            rect class=[class] x=(at.x.round()) y=(at.y.round()) width=(size.x) height=(size.y) rx="8" {}
        }.0;
    }

    fn draw_text(&mut self, middle: Point, text: &str, _: &StyleAttr) {
        let half = Point::new((LETTER * text.chars().count()) as f64 / 2.0, LETTER as f64);
        self.include(middle.sub(half));
        self.include(middle.add(half));
        self.labels += &html! { text x=(middle.x.round()) y=(middle.y.round()) { (text) } }.0;
    }

    /// The first pair is a point and the control point after it; each other has its control point first.
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        is_dashed: bool,
        (has_start, has_end): (bool, bool),
        _: &StyleAttr,
        _: Option<String>,
        _: &str,
    ) {
        let mut course = String::new();
        for (position, &(first, second)) in path.iter().enumerate() {
            self.include(first);
            self.include(second);
            let (first, second) = (pair(first), pair(second));
            course += &match position {
                0 => format!("M{first} C{second}"),
                1 => format!(" {first} {second}"),
                _ => format!(" S{first} {second}"),
            };
        }
        let head = |has_head: bool| has_head.then_some("url(#head)");
        self.shapes += &html! {
            path.dashed[is_dashed] d=(course) marker-start=[head(has_start)] marker-end=[head(has_end)] {}
        }.0;
    }

    // Only shapes that the drawing does not have are made of the rest.
    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
