//! Branch coverage against runs, on a generated machine of 60 states and 600 branches, for the
//! strategies of *Concolic Testing for Models of State-Based Systems*. It draws `docs/sequences.svg`.

use std::fmt::Write;
use std::sync::atomic::Ordering;
use std::time::Instant;

use clpconc::load::{self, InMemory, Loaded};
use clpconc::sequence::{self, Bounds, Model, Order, Progress};
use fastrand::Rng;

const STATES: usize = 60;
const BRANCHES_OF_A_STATE: usize = 10;
const BRANCHES: usize = STATES * BRANCHES_OF_A_STATE;
/// State n is first reached from state (n - 1) / FAN_OUT, so that five messages reach every branch.
const FAN_OUT: usize = 3;
const LENGTH: usize = 6;
const EVENTS: [&str; 4] = ["poll", "send", "stop", "wake"];
/// Random parameters are drawn from within this distance of zero.
const SPREAD: i64 = 1000;
const RUNS: u64 = 30_000;

/// Two registers, then the two parameters of a message.
type Values = [i64; 4];
const NAMES: [&str; 4] = ["P", "Q", "X", "Y"];

/// `left + right`, compared with a bound.
struct Test {
    operands: [usize; 2],
    comparison: std::cmp::Ordering,
    bound: i64,
}

struct Branch {
    event: usize,
    guard: [Test; 2],
    /// Which of the values each register gets.
    sources: [usize; 2],
    target: usize,
}

/// The branches of each state. The first that fits is taken, and a message that none fits is ignored.
struct Machine(Vec<Vec<Branch>>);

/// How many branches had been taken after each run.
type Curve = Vec<usize>;

impl Test {
    /// A test that these values pass.
    fn passed_by(values: Values, random: &mut Rng) -> Test {
        let operands = [random.usize(..3), 2 + random.usize(..2)];
        let sum = values[operands[0]] + values[operands[1]];
        let bound = sum + random.choice([-1, -1, 0, 1, 1]).unwrap_or(0) * random.i64(1..150);
        Test { operands, comparison: sum.cmp(&bound), bound }
    }

    fn passes(&self, values: Values) -> bool {
        (values[self.operands[0]] + values[self.operands[1]]).cmp(&self.bound) == self.comparison
    }

    fn text(&self) -> String {
        let sign = ["<", "=:=", ">"][(self.comparison as isize + 1) as usize];
        format!("{} + {} {sign} {}", NAMES[self.operands[0]], NAMES[self.operands[1]], self.bound)
    }
}

impl Branch {
    fn fits(&self, event: usize, values: Values) -> bool {
        self.event == event && self.guard.iter().all(|test| test.passes(values))
    }
}

fn random_message([first, second]: [i64; 2], random: &mut Rng) -> (usize, Values) {
    let [x, y] = [(); 2].map(|()| random.i64(-SPREAD..=SPREAD));
    (random.usize(..EVENTS.len()), [first, second, x, y])
}

impl Machine {
    /// Each branch is built around a message that takes it, so that all can be reached.
    fn generate(random: &mut Rng) -> Machine {
        let (mut states, mut registers) = (Vec::new(), vec![[0; 2]; STATES]);
        for state in 0..STATES {
            let mut branches = Vec::<Branch>::new();
            let mut children = FAN_OUT * state + 1..STATES.min(FAN_OUT * (state + 1) + 1);
            while branches.len() < BRANCHES_OF_A_STATE {
                let (event, values) = random_message(registers[state], random);
                if branches.iter().any(|earlier| earlier.fits(event, values)) {
                    continue;
                }
                let guard = [(); 2].map(|()| Test::passed_by(values, random));
                let sources = [(); 2].map(|()| random.usize(..4));
                let is_late = branches.len() + FAN_OUT >= BRANCHES_OF_A_STATE;
                let child = if is_late { children.next() } else { None };
                if let Some(child) = child {
                    registers[child] = sources.map(|source| values[source]);
                }
                let target = child.unwrap_or_else(|| random.usize(..=state));
                branches.push(Branch { event, guard, sources, target });
            }
            states.push(branches);
        }
        Machine(states)
    }

    fn load(&self) -> Loaded {
        let mut text = "init(at(s0, 0, 0)).\n\
             step(State, Message, Next) :- ( on(State, Message, To) -> Next = To ; Next = State ).\n"
            .to_owned();
        for (state, branches) in self.0.iter().enumerate() {
            for Branch { event, guard: [first, second], sources, target } in branches {
                let ([p, q], event) = (sources.map(|source| NAMES[source]), EVENTS[*event]);
                text +=
                    &format!("on(at(s{state}, P, Q), {event}(X, Y), at(s{target}, {p}, {q})) :- ");
                text += &format!("integer(X), integer(Y), {}, {}.\n", first.text(), second.text());
            }
        }
        let (file, mentions) = ("machine.pl".into(), vec![sequence::MENTIONS.to_owned()]);
        let request = load::Request { file, mentions, ..load::Request::default() };
        let loaded = load::load(&request, &InMemory(&[("machine.pl", text.as_bytes())]));
        loaded.unwrap_or_else(|errors| panic!("{}", errors[0]))
    }

    fn random_sequences(&self, random: &mut Rng) -> Curve {
        let mut taken = std::collections::BTreeSet::new();
        let run = |_| {
            let (mut state, mut registers) = (0, [0; 2]);
            for _ in 0..LENGTH {
                let (event, values) = random_message(registers, random);
                let mut branches = self.0[state].iter().enumerate();
                if let Some((number, branch)) = branches.find(|(_, it)| it.fits(event, values)) {
                    taken.insert((state, number));
                    (state, registers) = (branch.target, branch.sources.map(|it| values[it]));
                }
            }
            taken.len()
        };
        (0..RUNS).map(run).collect()
    }
}

fn concolic(loaded: &Loaded, order: Order) -> Curve {
    let request = sequence::Request {
        init: Some("init/1".to_owned()),
        operations: vec!["step(+,+,-)".to_owned()],
        ..sequence::Request::default()
    };
    let model = Model::new(loaded, &request).expect("the machine has these predicates");
    let (bounds, mut curve) = (Bounds { order, effort: 10.0, ..Bounds::new(LENGTH) }, Curve::new());
    let mut watch = |Progress { runs, transitions }| {
        curve.push(transitions);
        bounds.cancel.store(runs >= RUNS || transitions == BRANCHES, Ordering::Relaxed);
    };
    sequence::explore(&loaded.program, &model, &bounds, &mut watch).expect("the machine starts");
    curve
}

/// Runs are on a logarithmic scale.
fn plot(curves: &[(&str, Curve)]) -> Result<String, std::fmt::Error> {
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
        let samples = std::iter::successors(Some(1), |runs| Some(runs + runs / 8 + 1));
        let samples = samples.take_while(|&runs| runs < curve.len()).chain([curve.len()]);
        let points: Vec<_> =
            samples.map(|runs| format!("{:.0},{:.0}", x(runs), y(curve[runs - 1]))).collect();
        writeln!(
            svg,
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="2"/>"#,
            points.join(" ")
        )?;
        writeln!(svg, r#"<text x="65" y="{}" fill="{colour}">{name}</text>"#, 35 + 16 * row)?;
    }
    Ok(svg + "</svg>\n")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut random = Rng::with_seed(1);
    let machine = Machine::generate(&mut random);
    let loaded = machine.load();
    let measured = |name, strategy: &mut dyn FnMut() -> Curve| {
        let (start, curve) = (Instant::now(), strategy());
        let after = [100, 1_000, 10_000, usize::MAX].map(|runs| curve[runs.min(curve.len()) - 1]);
        println!("{name:20} {after:3?} in {} runs, {:.1?}", curve.len(), start.elapsed());
        (name, curve)
    };
    println!("Branches of {BRANCHES} taken after 100, 1000, 10000 and all runs:");
    let curves = [
        measured("systematic concolic", &mut || concolic(&loaded, Order::Systematic)),
        measured("random concolic", &mut || concolic(&loaded, Order::Random(1))),
        measured("random sequences", &mut || machine.random_sequences(&mut random)),
    ];
    Ok(std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/sequences.svg"), plot(&curves)?)?)
}
