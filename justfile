# List the recipes.
default:
    @just --list

# Generate tests, for example: just run programs/grade.pl grade/2
[positional-arguments]
run *arguments='programs/grade.pl':
    cargo run --release --quiet -- run "$@"

# Run all checks and tests, installing SWI-Prolog and Z3 if they are missing.
test:
    scripts/test

# Run the benchmarks.
bench:
    cargo bench --workspace
