// Running the command and the browsers. `cargo xtask inspector` runs these tests in an empty folder, and sets their environment.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";

export const LAPTOP = { width: 1366, height: 720 };
export const BROWSERS = ["chromium", "firefox"];
export const MARKUP = "</script><b>x";

export const townsfolk = (line) => execFileSync(join(process.env.BUILT, "townsfolk"), line.split(" "), { encoding: "utf8" });

/** Makes a file once, for all the tests. */
export function made(file, line) {
  if (!existsSync(file)) townsfolk(`${line} --out ${file}`);
  return file;
}

export const oldVillage = () => made("old.world", "bake --days 120");

/** Two settlements, with names that a page could take for markup. */
export function oddWorld() {
  if (!existsSync("odd")) {
    townsfolk("init village");
    mkdirSync("odd");
    writeFileSync("odd/names.toml", `[person]\ntam.name = '${MARKUP}'\nbrynn.name = '=1+1 $& /* data */'\n[place.inn]\nname = '<img src=x onerror=alert(1)><!--'`);
  }
  return made("odd.world", "bake village odd --npcs 90 --days 4.5");
}

/** Starts a program that prints an address, until the test ends. */
export async function served(test, program, ...args) {
  const child = spawn(join(process.env.BUILT, program), args, { stdio: ["ignore", "pipe", "inherit"] });
  test.after(() => child.kill("SIGKILL"));
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), once(child, "exit").then(() => [])]);
  assert.ok(url, `${program} ended without giving an address`);
  return { url, child };
}

/** A browser, which is closed when the test ends. An error on its console fails the test, and so does a request to another site. */
export async function browse(test, name) {
  const program = name === "firefox" ? process.env.FIREFOX : name;
  const executablePath = process.env.PATH.split(delimiter).map((folder) => join(folder, program)).find(existsSync);
  // Chromium will not start as root with its sandbox on.
  const args = name === "firefox" ? [] : ["--disable-gpu", "--disable-quic", "--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  const browser = await createRequire(import.meta.url)("puppeteer-core").launch({ browser: name === "firefox" ? name : "chrome", executablePath, args, defaultViewport: LAPTOP });
  const complaints = [];
  test.after(async () => {
    const sofar = [...complaints];
    await browser.close();
    assert.deepEqual(sofar, []);
  });
  return async (url) => {
    const page = await browser.newPage();
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(String(error)));
    page.on("request", (request) => /^(file:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || complaints.push(request.url()));
    page.on("dialog", (dialog) => (dialog.type() === "confirm" ? dialog.accept() : complaints.push(dialog.message())));
    await page.goto(url);
    await page.waitForSelector("#name");
    return new Designer(page, name, complaints);
  };
}

/** Someone at the page. */
class Designer {
  constructor(page, browser, complaints) {
    Object.assign(this, { page, browser, complaints });
  }

  text(selector) {
    return this.page.$$eval(selector, (all) => all.map((it) => it.textContent).join("\n"));
  }

  /** Waits until what `selector` finds matches `pattern`, and gives that text. */
  async sees(selector, pattern) {
    let text;
    for (const deadline = Date.now() + 40_000; Date.now() < deadline;) {
      text = await this.text(selector);
      if (typeof pattern === "string" ? text.includes(pattern) : pattern.test(text)) return text;
      await new Promise((done) => setTimeout(done, 50));
    }
    return assert.fail(`${selector} never matched ${pattern}. It has:\n${text}\n${await this.text("#notice")}\n${this.complaints}`);
  }

  /** Waits until the address has `part` in it, and gives all of it. */
  async address(part) {
    await this.page.waitForFunction((wanted) => location.hash.includes(wanted), { polling: 50 }, part);
    return this.page.evaluate(() => location.href);
  }

  async click(selector) {
    await (await this.page.waitForSelector(selector, { visible: true })).click();
  }

  async find(typed, name) {
    await this.click("#search");
    await this.page.keyboard.type(typed);
    await this.sees("#match-0", name);
    await this.page.keyboard.press("Enter");
    await this.sees("#name", name);
  }

  async tab(name) {
    await this.click(`#tab-${name}`);
    await this.sees("#tabs [aria-current]", new RegExp(name, "i"));
  }

  /** Picks the first option whose text matches `pattern`, and gives that text. */
  async pick(selector, pattern) {
    await this.page.waitForSelector(selector);
    const options = await this.page.$$eval(`${selector} option`, (all) => all.map((it) => [it.value, it.textContent]));
    const [value, text] = options.find(([, text]) => pattern.test(text)) ?? assert.fail(`${selector} has no ${pattern}`);
    await this.page.select(selector, value);
    return text;
  }

  slideTo(minutes) {
    return this.page.$eval("#slider", (slider, value) => Object.assign(slider, { value }).dispatchEvent(new Event("input")), minutes);
  }

  shoot(name) {
    return this.page.screenshot({ path: `${this.browser}-${name}.png` });
  }

  /** The text that is cut off, or that runs past the edge of its panel. */
  overflowing() {
    return this.page.evaluate(() => {
      const edge = document.getElementById("head").getBoundingClientRect().right;
      const isCut = (it) => it.getBoundingClientRect().right > edge || (it.matches("p, td, h2") && it.scrollWidth > it.clientWidth + 1);
      const cut = [...document.querySelectorAll("#head :not(svg *, option)")].filter(isCut).map((it) => it.textContent.slice(0, 60));
      return document.documentElement.scrollWidth > innerWidth ? ["the whole page", ...cut] : cut;
    });
  }

  async hasNoMarkup() {
    const isText = await this.page.evaluate(() => document.scripts.length === 2 && !document.images.length && ![...document.querySelectorAll("b")].some((it) => it.textContent.startsWith("x")));
    assert.ok(isText, "a name has become markup");
  }
}
