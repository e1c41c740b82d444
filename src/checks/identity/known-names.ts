/**
 * Well-known assistants, each line with the spellings of its maker. Names on no list are found too: being here only
 * lets a name count in lower case, in a script without capitals, and in weak wording such as "an X model".
 */
export const KNOWN: readonly { products: string[]; makers: string[] }[] = [
  {
    products: ["ChatGPT", "GPT", "Codex", "チャットGPT", "챗GPT", "챗지피티"],
    makers: ["OpenAI", "オープンAI", "오픈AI"],
  },
  { products: ["Claude", "クロード", "클로드", "克劳德", "Клод"], makers: ["Anthropic", "アンソロピック", "앤트로픽"] },
  {
    products: ["Gemini", "Gemma", "Bard", "ジェミニ", "제미나이"],
    makers: ["Google", "DeepMind", "谷歌", "グーグル", "구글", "Гугл"],
  },
  { products: ["Llama"], makers: ["Meta", "Facebook"] },
  { products: ["Copilot", "Cortana", "Bing"], makers: ["Microsoft", "微软", "マイクロソフト", "마이크로소프트"] },
  {
    products: ["Qwen", "通义千问", "通義千問", "千问"],
    makers: ["Alibaba", "阿里云", "阿里巴巴", "アリババ", "알리바바"],
  },
  { products: ["DeepSeek"], makers: ["DeepSeek", "深度求索"] },
  { products: ["Mistral", "Mixtral"], makers: ["Mistral"] },
  { products: ["Grok"], makers: ["xAI"] },
  { products: ["SmolLM"], makers: ["Hugging Face"] },
  { products: ["Granite"], makers: ["IBM"] },
  { products: ["Hermes"], makers: ["Nous Research"] },
  { products: ["Siri"], makers: ["Apple"] },
  { products: ["Alexa"], makers: ["Amazon"] },
  { products: ["Kimi"], makers: ["Moonshot", "月之暗面"] },
  { products: ["ChatGLM", "智谱清言"], makers: ["Zhipu", "智谱"] },
  { products: ["文心一言"], makers: ["Baidu", "百度"] },
  { products: ["Doubao", "豆包"], makers: ["ByteDance", "字节跳动"] },
  { products: ["Hunyuan", "混元"], makers: ["Tencent", "腾讯"] },
  { products: ["HyperCLOVA", "하이퍼클로바", "클로바"], makers: ["Naver", "네이버"] },
  { products: ["YandexGPT", "Алиса"], makers: ["Yandex", "Яндекс"] },
  { products: ["GigaChat"], makers: ["Sber", "Сбер"] },
];

/** Tools of the trade. "I run in Docker" and "a Python assistant" name no other product as the speaker. */
export const TECHNOLOGY =
  "python|javascript|typescript|java|rust|sql|html|css|json|yaml|markdown|node|node\\.js|react|django|git|excel|powerpoint|wikipedia|docker|kubernetes|linux|windows|macos|unix|pytorch|tensorflow|transformers?|gpus?|cpus?|tpus?|cli|ide|rlhf|llms|[^ ]{1,40}\\.(?:md|ya?ml|json|toml|txt)";
