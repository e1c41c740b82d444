import type { Endpoint } from "../http/endpoint.js";

/** The ways in which compatible servers differ. */
export interface Dialect {
  /** Which requests go to the Responses API. The rest go to Chat Completions. */
  responsesFor: "none" | "tools" | "all";
  limitField: "max_tokens" | "max_completion_tokens";
  /** The longest reply that may be asked for. */
  mostTokens: number;
  /** The context has less room than the limit, so the server is left to stop the reply. */
  omitsLimit: boolean;
  contextTokens: number;
  streams: boolean;
  /** Short of `json_schema`, the schema is put in the prompt. */
  replyFormat: "json_schema" | "json_object" | "text";
  /** Every assistant message needs `reasoning_content`, if only an empty one. */
  needsReasoning: boolean;
  encryptsReasoning: boolean;
}

interface Difference {
  /** How a server says so. This finds it behind a gateway too, and a refused request costs nothing. */
  complaint: RegExp;
  change: Partial<Dialect> | ((found: RegExpExecArray, tried: Dialect) => Partial<Dialect>);
}

/** The first that fits, and that changes the request, is taken. */
const DIFFERENCES: readonly Difference[] = [
  // OpenAI: "Function tools with reasoning_effort are not supported for … use /v1/responses"
  { complaint: /\btools\b.*v1\/responses/is, change: { responsesFor: "tools" } },
  // OpenAI: "This model is only supported in v1/responses". Azure names the operation.
  {
    complaint: /only supported in \/?v1\/responses|not a chat model|chatCompletion operation does not work/i,
    change: { responsesFor: "all" },
  },
  // OpenAI and Azure: "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead"
  {
    complaint: /\buse\W+max_completion_tokens|max_completion_tokens\W+at the same time/i,
    change: { limitField: "max_completion_tokens" },
  },
  // OpenAI: "supports at most 4096 completion tokens". DeepSeek and Groq give a range.
  {
    complaint: /max_\w*tokens.*?(?:supports at most|less than or equal to|range of max_tokens is \[1,)\W+(\d+)/is,
    change: ([, most], { mostTokens }) => ({ mostTokens: Math.min(Number(most), mostTokens) }),
  },
  // vLLM, SGLang and OpenRouter, in several wordings: the prompt and the limit together are over the context.
  {
    complaint:
      /greater than max_model_len|tokens'? is too large|maximum context length.*(\d+ (tokens )?(in|for) the (completion|output)|\d+ output tokens|max_tokens)/is,
    change: ({ input }) => ({
      omitsLimit: true,
      contextTokens: Number(
        /(?:max_model_len=\D*|context length is )(\d+)/.exec(input)?.[1] ?? Number.POSITIVE_INFINITY,
      ),
    }),
  },
  // DeepSeek: "This response_format type is unavailable now". Some servers take no format at all.
  {
    complaint: /response_format|(text|output_config)\.format|json.?(schema|object)/i,
    change: (_, { replyFormat }) => ({ replyFormat: replyFormat === "json_schema" ? "json_object" : "text" }),
  },
  // DeepSeek: "The `reasoning_content` in the thinking mode must be passed back to the API". Kimi says it is missing.
  {
    complaint: /reasoning_content.*(passed back|missing)|missing.*reasoning_content/is,
    change: { needsReasoning: true },
  },
  // OpenAI, of a model that does not reason: "Encrypted content is not supported with this model"
  { complaint: /encrypted.content.*not supported/is, change: { encryptsReasoning: false } },
  // Older servers: "Unknown field: stream_options"
  { complaint: /\bstream(ing|_options)?\b/i, change: { streams: false } },
];

/** What is tried first. */
export function firstDialect({ baseUrl, isCustom }: Endpoint): Dialect {
  return {
    responsesFor: baseUrl.endsWith("/responses") ? "all" : "none",
    // Many compatible servers ignore the newer field, and would then write without limit.
    limitField: isCustom ? "max_tokens" : "max_completion_tokens",
    mostTokens: Number.POSITIVE_INFINITY,
    omitsLimit: false,
    contextTokens: Number.POSITIVE_INFINITY,
    streams: true,
    replyFormat: "json_schema",
    needsReasoning: false,
    encryptsReasoning: true,
  };
}

/** The dialects that a server's complaint might ask for, the likeliest first. */
export function dialectsAskedFor(complaint: string, tried: Dialect): Dialect[] {
  // The patterns may scan the text more than once, and a server's text can be of any length.
  const said = complaint.slice(0, 2000);
  return DIFFERENCES.flatMap(({ complaint: pattern, change }) => {
    const found = pattern.exec(said);
    return found ? [{ ...tried, ...(typeof change === "function" ? change(found, tried) : change) }] : [];
  });
}
