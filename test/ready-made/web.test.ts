import { createServer } from "node:http";
import { inspect } from "node:util";
import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { listen } from "../support/loopback.js";
import { registryOf } from "./added.js";

const KEY = "BSA-test-key-1234";
const AWKWARD = "a&b=c #d ?e /../ é+%20";
const onError = vi.fn();
let requests = [];

const server = createServer((request, response) => {
  const url = new URL(request.url, origin);
  requests.push({ path: url.pathname, query: Object.fromEntries(url.searchParams), headers: request.headers });
  answer(response, url.pathname);
});

const reply =
  (body, status = 200, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));

let answer = reply("", 500);

const call = (name, args, context = {}) => registry.execute({ name, args }, { ...urls, braveApiKey: KEY, ...context });

const origin = await listen(server);
const urls = {
  wikipediaUrl: `${origin}/{language}/w/api.php`,
  geocodingUrl: `${origin}/v1/search`,
  forecastUrl: `${origin}/v1/forecast`,
  duckduckgoUrl: `${origin}/`,
  braveUrl: `${origin}/res/v1/web/search`,
};
// Should injection ever break, a test must fail rather than reach a real service.
const real = fetch;
vi.stubGlobal("fetch", (url, init) => {
  expect(new URL(url).origin).toBe(origin);
  return real(url, init);
});
const registry = (await registryOf("wikipedia", "weather", "duckduckgo", "web-search")).configure({ onError });

beforeEach(() => {
  requests = [];
  onError.mockClear();
});

afterAll(() => {
  vi.unstubAllGlobals();
  server.closeAllConnections();
  server.close();
});

describe.each([
  ["searchWikipedia", { query: "cats" }, "Wikipedia"],
  ["getWeatherForecast", { place: "Porto" }, "Open-Meteo"],
  ["getInstantAnswer", { term: "cats" }, "DuckDuckGo"],
  ["searchWeb", { query: "cats" }, "Brave Search"],
])("%s", (name, args, service) => {
  const misshapen = { results: 1, query: { pages: 1 }, RelatedTopics: [1], type: "search", web: { results: "x" } };

  test.each([
    ["a rate limit", reply({}, 429, { "Retry-After": "7" }), "is limiting requests. Try again in 7 s."],
    ["a rate limit with an odd wait", reply("", 429, { "Retry-After": KEY }), "is limiting requests. Try again later."],
    ["an outage", reply(`<h1>${KEY}</h1>`, 503), "failed (HTTP 503)"],
    ["a refusal", reply({ error: true, reason: KEY }, 400), "refused the request (HTTP 400)"],
    ["an empty body", reply(""), "sent a reply that could not be read"],
    ["a web page", reply(`<html>${KEY}`), "sent a reply that could not be read"],
    ["JSON that is no object", reply("null"), "sent a reply that could not be read"],
    ["JSON of the wrong shape", reply(misshapen), "sent a reply that could not be read"],
    ["a huge reply", reply(" ".repeat(2 * 1024 * 1024 + 1)), "sent a reply over the limit"],
    ["a dropped connection", (response) => response.destroy(), "could not be reached"],
  ])("explains %s", async (_what, respond, text) => {
    answer = respond;
    const message = await call(name, args);
    expect(message.error?.kind).toBe("tool_error");
    expect(message.content).toContain(`${service} ${text}`);
    expect(inspect(message, { depth: 9 })).not.toContain(KEY);
  });

  test("hangs up when the call is aborted", async () => {
    const controller = new AbortController();
    const closed = new Promise((resolve) => {
      answer = (response) => response.on("close", resolve).write("{", () => controller.abort());
    });
    expect((await call(name, args, { signal: controller.signal })).error.kind).toBe("aborted");
    await closed;
  });

  test("hangs up on a service that never answers", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const closed = new Promise((resolve) => {
      answer = (response) => {
        response.on("close", resolve);
        vi.advanceTimersByTime(20_000);
      };
    });
    const message = await call(name, args).finally(() => vi.useRealTimers());
    expect(message.error.kind).toBe("timeout");
    await closed;
  });

  test("shows the model no address or key", () => {
    expect(Object.keys(registry.get(name).inputSchema.properties).join()).not.toMatch(/url|key|signal/i);
  });
});

describe("wikipedia", () => {
  test("gives up on a silent service when it is called as a plain function", async () => {
    const clock = new AbortController();
    const timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValueOnce(clock.signal);
    answer = () => clock.abort();
    const search = registry.get("searchWikipedia").func;
    await expect(search("Ada", "en", 1, urls.wikipediaUrl)).rejects.toThrow("could not be reached");
    expect(timeout).toHaveBeenCalledWith(15_000);
  });

  test("gives articles by rank", async () => {
    const page = (index, title) => ({ pageid: index, index, title, extract: `On ${title}.`, fullurl: `u/${title}` });
    answer = reply({ batchcomplete: true, query: { pages: [page(2, "B"), page(1, "A")] } });
    expect((await call("searchWikipedia", { query: AWKWARD, language: "zh-min-nan", limit: 2 })).value).toEqual([
      { title: "A", introduction: "On A.", url: "u/A" },
      { title: "B", introduction: "On B.", url: "u/B" },
    ]);
    expect(requests).toMatchObject([
      {
        path: "/zh-min-nan/w/api.php",
        query: { generator: "search", gsrsearch: AWKWARD, gsrlimit: "2", formatversion: "2", explaintext: "1" },
        headers: { "user-agent": "toolcast-wikipedia/1.0" },
      },
    ]);
  });

  test("tells no match from an error sent with HTTP 200", async () => {
    answer = reply({ batchcomplete: true });
    expect((await call("searchWikipedia", { query: "x" })).value).toEqual([]);
    answer = reply({ error: { code: "ratelimited" } });
    expect((await call("searchWikipedia", { query: "x" })).content).toContain("limiting requests");
    answer = reply({ error: { code: "cirrussearch-backend-error" } });
    expect((await call("searchWikipedia", { query: "x" })).content).toContain("could not run this search");
    answer = reply({});
    expect((await call("searchWikipedia", { query: "x" })).content).toContain("could not be read");
  });

  test("a language cannot change the address", async () => {
    const message = await call("searchWikipedia", { query: "x", language: "en/other#" });
    expect(message.error.kind).toBe("invalid_arguments");
    expect(requests).toEqual([]);
  });
});

describe("weather", () => {
  const porto = { name: "Porto", admin1: "Porto", country: "Portugal", latitude: 41.15, longitude: 0 };
  const forecasting = (forecast) => (response, path) =>
    (path === "/v1/search" ? reply({ results: [porto] }) : forecast)(response);

  test("finds the place, then its forecast", async () => {
    const forecast = {
      timezone: "Europe/Lisbon",
      current_units: { temperature_2m: "°F", wind_speed_10m: "mp/h" },
      current: { time: "2027-01-02T11:15", weather_code: 0, temperature_2m: 0, wind_speed_10m: 6.2 },
      daily_units: { precipitation_sum: "inch" },
      daily: {
        time: ["2027-01-02", "2027-01-03"],
        weather_code: [63, null],
        temperature_2m_min: [40, null],
        temperature_2m_max: [55, 57],
        precipitation_sum: [0.4, 0],
      },
    };
    answer = forecasting(reply(forecast));
    const message = await call("getWeatherForecast", { place: AWKWARD, country: "pt", days: 2, units: "imperial" });
    expect(JSON.parse(message.content)).toEqual({
      place: "Porto, Portugal",
      timeZone: "Europe/Lisbon",
      units: { temperature: "°F", wind: "mp/h", precipitation: "inch" },
      now: { time: "2027-01-02T11:15", conditions: "clear", temperature: 0, humidityPercent: null, wind: 6.2 },
      days: [
        { date: "2027-01-02", conditions: "rain", low: 40, high: 55, precipitation: 0.4 },
        { date: "2027-01-03", conditions: "unknown", low: null, high: 57, precipitation: 0 },
      ],
    });
    expect(requests.map((request) => request.query)).toMatchObject([
      { name: AWKWARD, countryCode: "PT" },
      { latitude: "41.15", longitude: "0", forecast_days: "2", temperature_unit: "fahrenheit", timezone: "auto" },
    ]);
  });

  test("says when there is no such place", async () => {
    answer = reply({ generationtime_ms: 0.4 });
    expect((await call("getWeatherForecast", { place: "Nowhere" })).content).toContain('No place is called "Nowhere"');
    expect(requests.map((request) => request.query)).toEqual([{ name: "Nowhere", count: "1" }]);
  });

  test.each([
    [reply({ error: true, reason: "Minutely API request limit exceeded." }, 429), "limiting requests"],
    [reply({ daily: {} }), "could not be read"],
  ])("explains a failure of the second request (%#)", async (forecast, text) => {
    answer = forecasting(forecast);
    expect((await call("getWeatherForecast", { place: "Porto" })).content).toContain(text);
  });
});

describe("duckduckgo", () => {
  const nothing = { Answer: "", AbstractText: "", Definition: "", Results: [], RelatedTopics: [] };

  test.each([200, 202])("gives the summary and the topics of every group (HTTP %i)", async (status) => {
    const topic = (name) => ({ Text: name, FirstURL: `u/${name}`, Result: "<a>…</a>" });
    const RelatedTopics = [topic("a"), { Name: "Films", Topics: [topic("b")] }];
    const body = { ...nothing, AbstractText: "A cat.", AbstractSource: "Wikipedia", AbstractURL: "u", RelatedTopics };
    answer = reply(body, status, { "Content-Type": "application/x-javascript" });
    expect((await call("getInstantAnswer", { term: AWKWARD })).value).toEqual({
      answers: [{ text: "A cat.", source: "Wikipedia", url: "u" }],
      related: ["a", "b"].map((text) => ({ text, url: `u/${text}` })),
    });
    expect(requests[0].query).toMatchObject({ q: AWKWARD, format: "json", no_html: "1", no_redirect: "1" });
  });

  test("tells no answer from a rate limit", async () => {
    answer = reply({ ...nothing, Answer: { from: "calculator" } });
    expect((await call("getInstantAnswer", { term: "x" })).value).toEqual({ answers: [], related: [] });
    answer = reply("", 202);
    expect((await call("getInstantAnswer", { term: "x" })).content).toContain("limiting requests");
  });
});

describe("web-search", () => {
  test("sends the key in a header alone", async () => {
    answer = reply({ type: "search", web: { results: [{ title: "T", url: "u", description: "D", profile: {} }] } });
    const message = await call("searchWeb", { query: AWKWARD, within: "week" }, { braveApiKey: `${KEY}\n` });
    expect(message.value).toEqual([{ title: "T", url: "u", snippet: "D" }]);
    expect(requests[0].headers).toMatchObject({ "x-subscription-token": KEY, accept: "application/json" });
    expect(requests[0].query).toEqual({
      q: AWKWARD,
      count: "5",
      freshness: "pw",
      result_filter: "web",
      text_decorations: "false",
    });
  });

  test("gives an empty list when nothing matches", async () => {
    answer = reply({ type: "search", query: { original: "x" } });
    expect((await call("searchWeb", { query: "x" })).value).toEqual([]);
  });

  test("follows no redirect", async () => {
    answer = reply("", 302, { Location: `${origin}/elsewhere` });
    expect((await call("searchWeb", { query: "x" })).content).toContain("HTTP 302");
    expect(requests).toHaveLength(1);
  });

  test("refuses a query of too many words", async () => {
    expect((await call("searchWeb", { query: "a ".repeat(51) })).content).toContain("50 words");
    expect(requests).toEqual([]);
  });

  test.each([
    [KEY, reply({ error: { code: "SUBSCRIPTION_TOKEN_INVALID", detail: KEY } }, 422), "refused braveApiKey"],
    [KEY, reply(KEY, 401), "refused braveApiKey"],
    [`${KEY}\nmore`, reply({}), "braveApiKey is empty, or"],
    ["", reply({}), "braveApiKey is empty, or"],
  ])("tells the developer of a bad key without quoting it (%#)", async (braveApiKey, respond, text) => {
    answer = respond;
    const message = await call("searchWeb", { query: "x" }, { braveApiKey });
    expect(message.error.kind).toBe("failed");
    expect(onError.mock.calls[0][0].message).toContain(text);
    expect(inspect(message, { depth: 9 })).not.toContain(KEY);
  });
});
