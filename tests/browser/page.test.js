import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { flaws, press, ROOT, report, texts, visit } from "./support.js";

const FEE = `%!  fee(+Age:nonneg, -Fee).
fee(Age, Fee) :- Age < 4, !, Fee = 0.
fee(Age, Fee) :-
    (   Age >= 65
    ->  Fee is 600 // (Age - 70)
    ;   Age < 2
    ->  Fee = 1
    ;   Fee = 12
    ).
fee(2, 1).
`;
const FOLDER = { "src/a.pl": FEE, "src/b.pl": FEE, "src/broken.pl": "p(.", "src/pack.pl": "" };
const VENDING = readFileSync(join(ROOT, "programs/sequences/vending.pl"), "utf8");
const MACHINE = "sequence p.pl --init init/1 --step step/3";

const suite = report({ "fee.pl": FEE }, "run fee.pl --keep paths");
const suites = report(FOLDER, "run src");
const checks = report(FOLDER, "check src");
const machine = report({ "p.pl": VENDING }, `${MACHINE} --invariant balanced/1 --length 4`);

test("a line opens to the tests that reach it, or to the reason why none does", () =>
  visit(suite, async (page) => {
    const states = await page
      .locator(".source > details")
      .evaluateAll((lines) => lines.map((line) => `${line.id} ${line.className}`));
    const expected = ["L2 covered", "L3 covered", "L4 covered", "L6 partial", "L10 unreachable"];
    assert.deepEqual(states, expected);
    assert.deepEqual(await texts(page, ".note"), []);
    await page.click("#L6 > summary");
    await page.click("#L10 > summary");
    const [partial, unreachable] = await texts(page, ".note");
    assert.match(
      partial,
      /^this test never succeeds.* fails in 1 test: \d fee\(4, Fee\) Fee = 12$/,
    );
    assert.match(unreachable, /clause 3 of fee\/2 is never reached: the cut at line 2/);
    await page.click("#L6 a");
    await page.locator(".test[open]").waitFor();
    assert.match((await texts(page, ".condition"))[0], /^line 2 Age >= 4 line 4 Age =< 64/);
  }));

test("all of it can be done by keyboard", () =>
  visit(suite, async (page) => {
    await press(page, "Tab", "Tab", "Enter");
    assert.equal(await press(page, "Tab"), "L2");
    await press(page, "Enter");
    assert.equal((await texts(page, "#L2 .note")).length, 1);
    assert.equal(await press(page, "n"), "L6");
    assert.equal(await press(page, "n"), "L10");
    assert.equal(await press(page, "n"), "L6");
    assert.equal(await press(page, "p"), "L10");
    assert.equal(await press(page, "Tab"), "tests");
    await page.keyboard.type("evaluation DIVISOR");
    assert.deepEqual(await texts(page, "output"), ["1 of 4"]);
    await press(page, "Tab", "Space");
    assert.match((await texts(page, ".test"))[0], /fee\(70, Fee\) error: .* line 5 Age =:?= ?70/);
    assert.equal((await texts(page, ".tree a")).length, 4);
    await page.locator(".tree summary").first().press("Enter");
    assert.equal((await texts(page, ".tree a")).length, 1);
  }));

test("it can be read with no script", () =>
  visit(
    suite,
    async (page) => {
      await page.click("#L10 > summary");
      assert.equal((await texts(page, ".note")).length, 1);
      assert.equal(await page.locator("input").isVisible(), false);
    },
    { javaScriptEnabled: false },
  ));

for (const [colorScheme, width, paper] of /** @type {const} */ ([
  ["light", 1200, "rgb(252, 252, 251)"],
  ["dark", 380, "rgb(21, 23, 27)"],
])) {
  test(`every page is accessible in ${colorScheme}, and fits ${width} pixels`, async () => {
    for (const address of [suites, checks, machine]) {
      await visit(
        address,
        async (page) => {
          assert.deepEqual(await flaws(page), []);
          const look = await page.evaluate(() => [
            getComputedStyle(document.body).backgroundColor,
            document.documentElement.scrollWidth,
          ]);
          assert.deepEqual(look, [paper, width]);
        },
        { colorScheme, viewport: { width, height: 800 } },
      );
    }
  });
}

test("each file of a folder opens to its own findings and source", () =>
  visit(checks, async (page) => {
    assert.deepEqual((await texts(page, ".figures > div")).slice(0, 2), ["Files 2/4", "Faults 2"]);
    assert.match((await texts(page, ".message"))[0], /broken\.pl:1/);
    await page.click("#f2 > summary");
    assert.deepEqual(await texts(page, ".finding h3"), [
      "error fee(70, Fee) raises evaluation_error(zero_divisor)",
    ]);
    await page.locator("#f2 .finding a").first().click();
    await page.locator("#f2-L5.faulty[open]").waitFor();
  }));

test("a machine is drawn with no box on another and no text outside its box", () =>
  visit(machine, async (page) => {
    assert.deepEqual(await page.locator("g.faulty").allTextContents(), ["machine(idle, _)"]);
    const labels = await page.locator("g.label").allTextContents();
    assert.deepEqual(labels.sort(), ["cancel", "choose(_)", "coin(_)", "init", "take"]);
    const isClear = await page.evaluate(() => {
      const rects = [...document.querySelectorAll("rect")];
      const boxes = rects.map((rect) => rect.getBoundingClientRect());
      const wholes = rects.map((rect) => rect.parentElement?.getBoundingClientRect());
      /** @type {(a: DOMRect, b: DOMRect) => boolean} */
      const meet = (a, b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      return boxes.map(
        (box, i) =>
          boxes.every((it) => it === box || !meet(it, box)) && wholes[i]?.width === box.width,
      );
    });
    assert.deepEqual(isClear, Array(9).fill(true));
  }));

test("any of over 10,000 tests can be found and opened", () => {
  const digits = Array.from({ length: 10 }, (_, digit) => `d(${digit}).\n`).join("");
  const files = { "p.pl": `p(A, B, C, D) :- d(A), d(B), d(C), d(D).\n${digits}` };
  return visit(
    `${report(files, "run p.pl p(+,+,+,+) --depth 0 --keep paths")}#t11000`,
    async (page) => {
      assert.equal(await page.locator(".test").count(), 11111);
      assert.equal(await press(page), "t11000");
      await page.fill("input", "p(7, true 9)");
      assert.deepEqual(await texts(page, "output"), ["100 of 11111"]);
      assert.equal((await texts(page, ".test:not([hidden])")).length, 100);
    },
  );
});

test("what a program holds is shown as it is, and does nothing", async () => {
  const atom = "'</script><img src=x onerror=console.log(1)><!--\\x1B\\'";
  const program = `init(${atom}).\nstep(${atom}, ${atom}, b) :- assertion(${atom} = b).\n`;
  for (const command of ["run p.pl step(+,+,-)", "check p.pl step(+,+,-)", MACHINE]) {
    await visit(report({ "p.pl": program }, command), async (page) => {
      assert.equal(await page.locator("img").count(), 0);
      assert.deepEqual(await texts(page, "#L1 > code, #L1 > summary > code"), [`init(${atom}).`]);
      assert.ok((await texts(page, ".test, .finding")).some((text) => text.includes(atom)));
    });
  }
});
