interface ReadyMade {
  /** What `toolcast add` takes, and the file's name without `.ts`. */
  name: string;
  /** The tool in it. */
  tool: string;
  summary: string;
  /** What the user must do before it can run. */
  needs?: string;
}

export const READY_MADE: readonly ReadyMade[] = [
  { name: "calculator", tool: "calculate", summary: "Arithmetic, exact where it can be, with no eval" },
  { name: "datetime", tool: "getDateTime", summary: "The date and time in any time zone" },
  { name: "duckduckgo", tool: "getInstantAnswer", summary: "DuckDuckGo's instant answers, with no key" },
  {
    name: "read-file",
    tool: "readTextFile",
    summary: "A text file from within one folder",
    needs: "It needs @types/node, and the folder that it may read: registry.with({ rootFolder }).",
  },
  { name: "weather", tool: "getWeatherForecast", summary: "Conditions and forecasts from Open-Meteo, with no key" },
  {
    name: "web-search",
    tool: "searchWeb",
    summary: "Web results from Brave Search",
    needs: "It needs a Brave Search API key: registry.with({ braveApiKey }).",
  },
  { name: "wikipedia", tool: "searchWikipedia", summary: "The introductions of Wikipedia articles" },
];
