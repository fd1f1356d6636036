import { describe, expect, test } from "vitest";
import { lint, modelTool } from "./tools.js";

test.each([
  ["processData", "Process.", "vague-description"],
  ["sync", "A helper function that handles various things as needed.", "vague-description"],
  ["sync", "Does stuff with the input data and returns the result.", "vague-description"],
  ["refund", "TODO: describe how refunds work.", "vague-description"],
  ["refund", "Handles payments.", "vague-description"],
  ["route", "Handles the incoming request.", "vague-description"],
  ["runJob", "A useful tool that does a variety of different things.", "vague-description"],
  ["total", "Give an invoice's sum, or null when it is missing.", "missing-when-to-use"],
  ["escalate", "Hand over to a person if the customer is angry.", undefined],
  ["reserve", "Hold a table. Should be invoked as soon as the guest confirms.", undefined],
  ["track", "Locate a parcel. Answers questions about deliveries.", undefined],
  ["refund", "...", "vague-description"],
  ["getWeather", "Gets the weather.", "description-repeats-name"],
  ["get_user_orders", "This function retrieves a user's orders.", "description-repeats-name"],
  ["parseHTMLPage", "parseHTMLPage", "description-repeats-name"],
  ["createCategory", "Creating categories", "description-repeats-name"],
  ["sendEmail", "Use this tool to send an email.", "description-repeats-name"],
  ["multiply", "Multiply two numbers.", "missing-when-to-use"],
  ["addTodo", "Todo lists get a new entry at the end.", "missing-when-to-use"],
  ["findCafe", "Find the nearest café to a place.", "missing-when-to-use"],
  ["getWeather", "Get the weather. Use when the user asks about rain.", undefined],
  ["multiply", "Multiply two numbers. Use\nthis for exact arithmetic.", undefined],
  ["listFiles", "List the files in a folder. Call it before reading one.", undefined],
  ["wiki", "Read an encyclopedia article. Useful for facts about people.", undefined],
  ["clima", "Obtiene el tiempo de una ciudad.", undefined],
  ["wetter", "Liefert das Wetter einer Stadt.", undefined],
  ["pogoda", "Возвращает прогноз погоды.", undefined],
  ["tenki", "都市の天気予報を取得します。", undefined],
  ["tianqi", "查询天气", undefined],
])("%s: %j", (name, description, code) => {
  expect(lint([modelTool(name, description)]).map((one) => one.code)).toEqual(code ? [code] : []);
});

describe("overlap", () => {
  const overlaps = (tools) => lint(tools).filter((one) => one.code === "overlapping-tools");
  const among = (descriptions) => overlaps(Object.entries(descriptions).map(([name, text]) => modelTool(name, text)));

  test.each([
    { findBooks: "Find books in the library by title.", searchBooks: "Search the library for books by their title." },
    {
      getWeather: "Get the current weather for a city.",
      weatherNow: "Fetch current weather conditions for a given city.",
    },
    {
      getWeather: "Get the weather for a city.",
      getCurrentWeather: "Get the current weather in a city. Get it fresh.",
      fetchWeather: "Retrieves the weather in a city.",
    },
    {
      searchItems: "Search the shop for items that match some words in a product's name.",
      findProducts: "Search the shop for products that match some words in a product's name.",
    },
    {
      removeFile: "Delete a file from the workspace permanently. Use when the user wants it gone.",
      deleteFile: "Permanently delete a file from the workspace. Call this to clean up old material.",
    },
    { deleteInvoice: "Create an invoice for a customer.", createInvoice: "Create an invoice for a customer." },
    {
      buscar: "Busca productos en el catálogo de la tienda.",
      hallar: "Busca los productos en el catálogo de la tienda.",
    },
  ])("is found in %j", (descriptions) => {
    const names = Object.keys(descriptions);
    const [found, ...rest] = among(descriptions);
    expect(found.message).toContain(names[0]);
    expect(found.message).toContain(names.at(-1));
    expect(rest).toEqual([]);
  });

  const tail = "Needs the billing role, and fails for closed accounting periods. Use when the user asks for it.";
  test.each([
    { lightsOn: `Turn the lights on. ${tail}`, lightsOff: `Turn the lights off. ${tail}` },
    { listOrders: `List the orders. ${tail}`, listArchivedOrders: `List the archived orders. ${tail}` },
    { cToF: "Convert Celsius to Fahrenheit.", fToC: "Convert Fahrenheit to Celsius." },
    { max: `Give the largest number in a list. ${tail}`, min: `Give the smallest number in a list. ${tail}` },
    {
      addItem: `Add a product to the cart, not remove it. ${tail}`,
      removeItem: `Remove a product from the cart, not add it. ${tail}`,
    },
    { listUsers: `Get all users. ${tail}`, getUser: `Get one user. ${tail}` },
    { findBooks: `Find books. ${tail} For loans use searchBooks.`, searchBooks: `Find books. ${tail}` },
    {
      crearFactura: "Crea una factura para un cliente de la tienda en línea.",
      borrarFactura: "Borra una factura para un cliente de la tienda en línea.",
    },
  ])("is not found in %j", (descriptions) => {
    expect(among(descriptions)).toEqual([]);
  });

  test("is not found in families that differ by one verb or noun", () => {
    const tools = ["Create", "Get", "Update", "Delete", "List", "Archive", "Unarchive"].flatMap((verb) =>
      ["Invoice", "Customer", "InvoiceLine", "Coupon", "Item", "Task"].map((noun) =>
        modelTool(verb.toLowerCase() + noun, `${verb} the ${noun} in the billing system. ${tail}`),
      ),
    );
    expect(overlaps(tools)).toEqual([]);
  });

  test("is one short finding for 10,000 copies", () => {
    const found = overlaps(Array.from({ length: 10_000 }, (_, at) => modelTool(`tool${at}`)));
    expect(found.map((one) => one.message)).toEqual([expect.stringMatching(/^tool0 .* tool3 and 9996 more, [^,]+$/)]);
  });

  test("is found among thousands of similar tools", () => {
    const tools = Array.from({ length: 3000 }, (_, at) => modelTool(`getReport${at}`, `Get report ${at}. ${tail}`));
    const found = overlaps([...tools, modelTool("loadReport7", `Load the whole report 7. ${tail}`)]);
    expect(found.map((one) => one.tool)).toEqual(["getReport7"]);
  });

  test("is silenced from either side", () => {
    const quiet = { silenced: ["overlapping-tools"] };
    expect(overlaps([modelTool("a"), modelTool("b", undefined, quiet)])).toEqual([]);
    expect(overlaps([modelTool("a", undefined, quiet), modelTool("b")])).toEqual([]);
  });
});
