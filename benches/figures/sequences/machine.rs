//! A generated state machine, every branch of which can be reached.

use fastrand::Rng;

const STATES: usize = 60;
const BRANCHES_OF_A_STATE: usize = 10;
pub const BRANCHES: usize = STATES * BRANCHES_OF_A_STATE;
/// State n is first reached from state (n - 1) / FAN_OUT, so that five messages reach every branch.
const FAN_OUT: usize = 3;
pub const LENGTH: usize = 6;
const EVENTS: [&str; 4] = ["poll", "send", "stop", "wake"];
/// Random parameters are drawn from within this distance of zero.
const SPREAD: i64 = 1000;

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
pub struct Machine(Vec<Vec<Branch>>);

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
    pub fn generate(random: &mut Rng) -> Machine {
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

    pub fn text(&self) -> String {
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
        text
    }

    /// How many branches have been taken after each of so many sequences of random messages.
    pub fn random_sequences(&self, runs: usize, random: &mut Rng) -> Vec<usize> {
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
        (0..runs).map(run).collect()
    }
}
