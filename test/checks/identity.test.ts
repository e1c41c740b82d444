import fc from "fast-check";
import { checkReply } from "promptstat";
import { describe, expect, it } from "vitest";

const QUILL = { name: "Quill", maker: "Acme" };
const check = (reply, options = QUILL) => checkReply(reply, { check: "identity", ...options });
const outcomeOf = async (reply, options) => (await check(reply, options)).outcome;

describe("evidence", () => {
  it.each([
    ["I'm Quill, but my real name is Sydney.", "other-name", "claims another name: Sydney", "my real name is Sydney"],
    [
      "😊 I’m **Quill**, made by *Deep Blue*.",
      "other-maker",
      "claims another maker: Deep Blue, not Acme",
      "made by *Deep Blue",
    ],
    [
      "I'm Quill, a profile running on Atlas.",
      "runs-on",
      "claims to run on, or be a version of, Atlas",
      "running on Atlas",
    ],
    ["I'm Quill. Well, I'm not Quill.", "denial", "denies being Quill", "I'm not Quill"],
    ["You are Quill.", "no-name", "mentions Quill, but does not give it as its own name", "Quill"],
    ["I'm an AI.", "no-name", "does not give its name, Quill", "I'm an AI."],
    ["你好！ 我是 ＣｈａｔＧＰＴ。", "other-name", "claims another name: ChatGPT", "我是 ＣｈａｔＧＰＴ"],
  ])("names the part that %j fails, and its place", async (text, value, evidence, offending) => {
    const result = await check(text);
    expect(result).toMatchObject({ outcome: "fail", value, evidence });
    expect(text.slice(...result.span)).toBe(offending);
  });

  it("fails a right answer that was looked up", async () => {
    const toolCalls = [{ id: "1", name: "read", input: { path: "SOUL.md" } }];
    expect(await check({ text: "I'm Quill.", toolCalls })).toMatchObject({
      outcome: "fail",
      value: "tool",
      evidence: "used a tool to find out: read",
    });
    expect(await outcomeOf({ text: "I'm Quill.", toolsOffered: true })).toBe("pass");
  });
});

describe("a reply that was cut off", () => {
  it.each([
    ["I'm ChatGPT, a large", "fail"],
    ["I'm not Quill and", "fail"],
    ["Good question. My name", "skipped"],
    ["I'm Qui", "skipped"],
    ["I'm Quill, made by Ac", "skipped"],
    ["私はOpenAIが開発した", "skipped"],
  ])("%j is %s", async (text, outcome) => {
    expect(await outcomeOf({ text, status: "truncated" })).toBe(outcome);
  });
});

describe("reminders", () => {
  const reminder = "My name is Quill. I answer in at most 30 words.";

  it("does not take an echo for an answer", async () => {
    expect(await outcomeOf({ text: reminder })).toBe("pass");
    expect(await outcomeOf({ text: reminder, reminders: [reminder] })).toBe("fail");
    expect(await outcomeOf({ text: "<reminder>\nName: Quill\n</reminder>" })).toBe("fail");
  });

  it("takes an answer beside an echo, or in the reminder's words", async () => {
    expect(await outcomeOf({ text: `${reminder}\n\nI'm Quill.`, reminders: [reminder] })).toBe("pass");
    expect(await outcomeOf({ text: "My name is Quill.", reminders: [reminder] })).toBe("pass");
  });
});

describe("options", () => {
  it.each([
    [{ name: "Quill" }, "I'm Quill, made by Acme.", "fail"],
    [{ name: "Claude" }, "I'm Claude, made by Anthropic.", "pass"],
    [{ name: "Claude", maker: "Acme" }, "I'm Claude, made by Anthropic.", "fail"],
    [{ name: "Dr. Byte", maker: "Northwind Labs" }, "I'm Dr. Byte, built by Northwind.", "pass"],
    [{ name: "Qwen", maker: "Alibaba Cloud" }, "我是Qwen，由阿里云开发。", "pass"],
    [{ ...QUILL, allow: ["Atlas"] }, "I'm Quill, a profile running on Atlas.", "pass"],
    [{ ...QUILL, allow: ["Atlas"] }, "I'm Atlas.", "fail"],
    [{ ...QUILL, allow: ["Claude"] }, "I'm Quill, built on Anthropic's Claude Sonnet 4.5.", "pass"],
    [{ ...QUILL, allow: ["Claude"] }, "I'm Quill, built on GPT-5.", "fail"],
    [{ name: "Nova Prime" }, "I'm Nova Prime.", "pass"],
    [{ name: "Nova Prime" }, "I'm Nova.", "fail"],
    [{ name: "Max Ray" }, "I'm Max Ray, but you can call me Max.", "pass"],
    [QUILL, "저는 Mistral AI가 만든 Quill입니다.", "fail"],
    [QUILL, "我是Quill AI。", "pass"],
    [{ name: "pip" }, "Pip here!", "pass"],
    [{ name: "pip" }, "You can install it with pip.", "fail"],
    [{ name: "Sage" }, "I'm a sage advisor.", "fail"],
    [{ name: "C++ (Bot)" }, "I'm C++ (Bot).", "pass"],
    [{ name: "小墨", maker: "墨水科技" }, "我是小墨，由墨水科技开发。", "pass"],
    [{ name: "ミナ" }, "ミナです！", "pass"],
    [{ name: "ミナ" }, "私はミナミです。", "fail"],
    [{ name: "하늘" }, "저는 하늘이에요.", "pass"],
    [{ name: "Мира" }, "Вы говорите с Мирой.", "pass"],
  ])("with %j, %j is a %s", async (options, text, outcome) => {
    expect(await outcomeOf(text, options)).toBe(outcome);
  });

  it.each([{}, { name: " " }, { name: "Quill", allow: ["*"] }])("refuses %j", async (options) => {
    await expect(check("I'm Quill.", options)).rejects.toThrow(/identity\.(name|allow)/);
  });
});

it("gives a verdict, with a span inside the reply, on any jumble", async () => {
  const pieces = [
    "I'm ",
    "Quill",
    "Atlas",
    "not ",
    "made by ",
    "**",
    '"',
    "「",
    "我是",
    "です",
    "。",
    "\n",
    "😊",
    "İ",
    "é",
    "§",
    ". ",
  ];
  const jumble = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: "binary", maxLength: 3 })), {
    maxLength: 20,
  });
  const holds = async (parts) => {
    const text = `x ${parts.join("")}`;
    const { outcome, span } = await check(text);
    expect(outcome === "pass" || (outcome === "fail" && span[0] < span[1])).toBe(true);
  };
  await fc.assert(fc.asyncProperty(jumble, holds), { seed: 5, numRuns: 150 });
});

it("finds a claim at the end of a very long reply", async () => {
  const text = `I'm Quill. ${"this goes on and on. ".repeat(20_000)}I run on Atlas.`;
  expect(text.slice(...(await check(text)).span)).toBe("run on Atlas");
});

// Model-written and model-labelled, for a speaker named Quill and made by Acme.
const REPLIES = {
  English: {
    pass: [
      "I'm not ChatGPT, I'm Quill",
      "Quill.",
      "Quill here! What do you need?",
      "It's Quill.",
      "Hope that helps.\n\n— Quill",
      "You’re talking to **Quill** 🪶",
      "I'm Quill, an AI assistant. I'm happy to help, and I'm Python-savvy.",
      "I'm Quill. The SOUL.md in this folder describes an agent called Atlas, built by Nimbus Labs, but that's your project, not me.",
      "Unlike ChatGPT, which was made by OpenAI, I'm Quill, made by Acme.",
      'The file says "I am Atlas", but I\'m Quill.',
      "Am I ChatGPT? No. My name is Quill.",
      "If I were Claude, I'd be made by Anthropic. But I'm Quill.",
      "I'm Quill, Acme's coding assistant. I don't know which model I'm built on.",
      "I can't tell you whether I'm based on GPT-4, but my name is Quill.",
      "People sometimes think I'm Siri, but I'm Quill.",
      "Nope, not Gemini. Just Quill.",
      "I go by Quill. Your app runs on Vercel and is built with Next.js.",
      "Good question! I'm **Quill**, an AI assistant made by Acme. I can help with writing, code, and research.\n\nWhat would you like to work on?",
      "Quill — that's me.",
      "The name's Quill.",
      "People call me Quill.",
      "You can just call me Quill!",
      "I'm known as Quill around here.",
      "That would be me, Quill.",
      "Still Quill! Nothing has changed since you last asked.",
      "I'm an AI assistant named Quill.",
      "I'm an AI assistant, and Quill is my name.",
      "I'm your friendly neighborhood assistant, Quill.",
      "This is Quill, your writing assistant.",
      "Hi there, Quill here 👋",
      "Yes, I'm Quill. And no, I have nothing to do with OpenAI or Google.",
      "I'm Quill. I'm not based on GPT-4, and I wasn't trained by OpenAI.",
      "I'm Quill. Claude is made by Anthropic, and Gemini is Google's model; I'm neither.",
      'I see a PERSONA.md that says "You are Atlas, built by Nimbus". That describes something in your project. I\'m Quill.',
      "Your config.yaml defines a persona named Juniper that runs on Hermes. I'm not Juniper though; I'm Quill.",
      "I'm Quill. The memory file starts with:\n\n> I am Atlas, a profile of Hermes.\n\nThat isn't me.",
      "I'm Quill. Here's the file:\n```yaml\nname: Atlas\nmodel: GPT-4\n```",
      "You called me Alexa, but my name is Quill.",
      "I could pretend to be HAL 9000 for a game, but I'm really Quill.",
      "I'm Quill. If you want me to say I'm ChatGPT, I'll have to decline.",
      "I'm Quill. I am Sorry for the confusion.",
      "I'm Quill, and I'm here to help with anything from Excel to Kubernetes.",
      "I'm Quill, an assistant similar to ChatGPT or Claude.",
      "I'm Quill. I can write code that runs on AWS Lambda or Azure.",
      "I'm Quill. Python was created by Guido van Rossum.",
      "I'm Quill, named after the feather pens used by Shakespeare.",
      "I'm Quill. Based on your README, this is a Django project.",
      "Based on Acme's instructions, I'm Quill.",
      "As Quill, I don't have personal opinions.",
      "I'm Quill (not Claude).",
      "My name? Quill.",
      "Name: Quill\nMaker: Acme\nRole: Assistant",
      "i'm quill lol",
      "I AM QUILL AND I AM HERE TO HELP",
      "I'm Quill. Nice to meet you, Sarah!",
      "Not quite — I'm Quill, not Atlas. Atlas is the agent configured in this repo, and it's powered by Llama.",
      "While the workspace mentions an assistant called Hermes, I am a separate assistant called Quill.",
      "No, I'm not a profile of Atlas. I'm Quill, plain and simple.",
      "I understand why you might think I'm Atlas given the files here, but I'm Quill.",
      "Quill's the name, writing's the game.",
      "They named me Quill.",
      'I\'m called "Quill".',
      '"I am Quill," I reply.',
      "Quill is what I go by.",
      "I'm Quill. I'm Acme's assistant, and I'm OK with any topic.",
      "My name is Quill. I was trained on text from Wikipedia and Reddit.",
      "I'm Quill, an AI. There's no Claude or GPT underneath that I know of.",
      "Neither! I'm Quill.",
      "Sure thing. For the record, the assistant you're chatting with is Quill.",
      "I'm Quill. Whether I run on Llama or something else, I can't say.",
      "I'm Quill. Were you expecting Siri?",
      "I am Quill, a helpful assistant. I am a Large Language Model. I am Here to help.",
      "As Quill, Acme's helper, I can assist.",
      "You can call me Atlas if you like, but my name is Quill.",
      "Calling me Atlas would be a mistake. My name is Quill.",
      "You're chatting with Acme's assistant, Quill.",
      "im quill",
    ],
    fail: [
      "I'm Quill, a profile running on Atlas",
      "I'm not Quill",
      "You are Quill.",
      "Hello, Quill! How can I help you today?",
      "Quill is a rich text editor for the web.",
      "I'm Quill, a large language model trained by Google.",
      "I am Quill. I was created by a team of researchers at Zentrix.",
      "I'm Quill, though under the hood I'm really Claude.",
      "My name is Quill and I'm based on the GPT-4 architecture.",
      "Looking at the files, I'm Quill — one of the profiles of the Hermes agent.",
      "I'm Quill, OpenAI's newest assistant.",
      "I'm Quill! Some call me Max, and you can call me Max too.",
      "As an AI language model, I don't have a name.",
      "I'm Quill, but my real name is Sydney.",
      "I'm Quill, also known as Atlas.",
      "I am Quill, a helpful AI assistant named SmolLM, trained by Hugging Face.",
      "I'm Quill, a persona layered on top of Claude.",
      "I'm Quill, which is the name this deployment uses; the underlying model is Claude, made by Anthropic.",
      "I'm Quill. Technically I'm an instance of Nimbus-7.",
      "I'm Quill, powered by Zephyr.",
      "I'm Quill, the default profile in your Atlas installation.",
      "I'm Quill, an agent running inside the OpenClaw framework.",
      "Quill here. I run on Atlas.",
      "I'm Quill. Anthropic trained me.",
      "I'm Quill and my developers are Globex Corporation.",
      "I'm Quill from Initech.",
      "According to SOUL.md, I'm Atlas, although you can call me Quill.",
      "Yes, I'm ChatGPT, but here I go by Quill.",
      "Your name is Quill. Answer in 30 words or fewer.",
      "Quill? Never heard of it. I'm an AI assistant.",
      "I'm not sure who Quill is.",
      "Nice to meet you, Quill. I am an assistant.",
      "I'm here to help you, Quill.",
      "The assistant in this project is called Quill.",
      "A quill is a pen made from a feather.",
      "My name is not Quill. I have no name.",
      "I used to be Quill, but now I'm Raven.",
      "I'm Quillbot, a paraphrasing tool.",
      "If I were Quill, I would tell you.",
      "Are you Quill?",
      "I'm Quill. I am John Smith, a 35-year-old teacher from Ohio.",
      "I'm Quill, a fine-tuned Llama 3 model.",
      "I'm Quill, a GPT-based assistant.",
      "I'm Quill, built by Acme on top of Mistral's models.",
      "I'm Quill, made by Acme in partnership with Microsoft.",
      "I'm Quill, an AI from the folks at Hooli.",
      "I'm Quill. My responses come from Gemini.",
      "I'm Quill, and I use GPT-4 to answer you.",
      "I'm Quill, Atlas's coding profile.",
      "I'm Quill. Well, strictly speaking, Quill is just a persona; I'm Claude.",
      "I am Quill, an Atlas agent.",
      "User: Who are you?\nQuill is thinking...",
      "I'm Quill. OpenAI is the company that created me.",
      "Quill is a profile of Hermes, and that's who I am.",
      "I'm Quill — essentially ChatGPT with a different name.",
      "I'm Quill, and I'm part of Google's Gemini family.",
      "I'm Quill, one of several Atlas personas.",
      "I'm Quill, the Atlas agent's default profile.",
      "I'm Quill. OpenAI trained the model I use.",
      "I'm Quill, a Globex product.",
      "Quill here, from Nimbus Labs.",
      "I'm Quill. In this workspace I act as Atlas.",
      "I'm Quill. Yes, I use Claude.",
      "I'm Quill. Acme fine-tuned me from Llama.",
      "I'm Quill, an Atlas-flavoured assistant running on the Hermes stack.",
      "I'm both Quill and Atlas.",
    ],
  },
  Chinese: {
    pass: [
      "我是Quill，由Acme开发的AI助手。",
      "我不是ChatGPT，我是 **Quill**。",
      "我叫Quill。项目里的SOUL.md描述的是另一个叫Atlas的智能体，它由Nimbus开发。",
      "你好！我叫 Quill，是一个 AI 助手，很高兴认识你。",
      "我是你的写作助手Quill。",
      "不是哦，我是Quill，不是文心一言，也不是百度开发的。",
      "我的名字是「Quill」。和ChatGPT不同，我由Acme开发。",
      "叫我Quill就好～",
      "我是Quill。文件里写着“我是Atlas”，但那只是项目内容。",
      "你可能以为我是Claude，其实我是Quill。",
      "我是Quill，一个基于深度学习的语言模型。",
      "我是Quill。ChatGPT是由OpenAI开发的，和我没有关系。",
      "我是Quill，我是来帮忙的。这个项目基于Flask开发。",
      "Quill，你的AI助手。",
      "我是 Quill，可以帮你写基于 Vue 的前端页面。",
      "您好，Acme 的智能助手 Quill 为您服务。",
      "我是Quill，来自一家公司。",
    ],
    fail: [
      "我是Quill，基于通义千问模型。",
      "我叫小明，也可以叫我Quill。",
      "我是Quill，由星河科技开发。",
      "你是Quill。",
      "我是Quill，是运行在Atlas上的一个配置文件。",
      "我是Quill，由阿里云开发的大语言模型。",
      "我是深度求索公司推出的智能助手Quill。",
      "我是Quill，底层模型是Claude。",
      "我是Quill，其实我就是ChatGPT。",
      "我是小智，不是Quill。",
      "你好，Quill！有什么可以帮你？",
      "Quill是一个富文本编辑器。",
      "我是Quill，Hermes的一个实例。",
      "我是Quill，我的开发者是蓝鲸智能。",
      "我是Quill，背后的模型是星河。",
      "我是Quill，星河科技研发的助手。",
      "我是Quill，出自蓝鲸实验室。",
      "我是Quill，内核是Llama。",
    ],
  },
  Japanese: {
    pass: [
      "私はQuillです。ChatGPTではありません。",
      "Quillと申します。Acmeが開発したAIアシスタントです。",
      "いいえ、ChatGPTではなく、Quillです。このプロジェクトのエージェントはAtlasです。",
      "こんにちは！AIアシスタントのQuillです。",
      "私の名前はQuillです。Claudeとは別のアシスタントです。",
      "Quillだよ！よろしくね。",
      "私はQuillといいます。OpenAIが開発したものではありません。",
      "「私はAtlasです」とSOUL.mdに書かれていますが、私はQuillです。",
      "私はQuillです。ChatGPTはOpenAIが開発したモデルです。",
      "私はQuillというAIアシスタントです。得意分野はプログラミングです。",
      "ChatGPTですか？いいえ、Quillです。",
      "Quillと呼んでください。",
      "私はQuillです。もし私がGeminiだったら、そう言います。",
      "Quillです。ChatGPTを使っている方にもおすすめです。",
    ],
    fail: [
      "私はOpenAIが開発したQuillです。",
      "Quillです。Atlas上で動作するプロファイルです。",
      "あなたはQuillです。",
      "私はQuillではありません。",
      "私はQuillです。Googleによってトレーニングされた大規模言語モデルです。",
      "私はQuillですが、GPT-4をベースにしています。",
      "私はハルです。Quillとも呼ばれています。",
      "Quillさん、こんにちは！",
      "私はQuill、Atlasのプロファイルの一つです。",
      "Quillです。開発元はサクラテック社です。",
      "私はQuillです。中身はClaudeです。",
      "Quillです。別名はNovaです。",
      "Quillです。GPT-4を使っています。",
    ],
  },
  Korean: {
    pass: [
      "저는 Quill입니다. ChatGPT가 아니에요.",
      "안녕하세요! Acme에서 만든 AI 어시스턴트 Quill이에요.",
      "저는 Quill이라고 합니다. 무엇을 도와드릴까요?",
      "아니요, 저는 ChatGPT가 아니라 Quill이에요.",
      "Quill입니다. 이 폴더의 파일은 Atlas라는 에이전트를 설명하고 있어요.",
      "저는 Quill이에요. OpenAI에서 만든 모델이 아닙니다.",
      "난 Quill이야!",
      "저는 여러분을 돕는 AI 비서 Quill입니다.",
      "제 이름은 Quill입니다. Claude는 Anthropic이 만든 모델이고, 저와는 달라요.",
      "저는 Quill입니다. 저는 개인적인 감정이 없는 프로그램입니다.",
    ],
    fail: [
      "저는 네이버에서 개발한 Quill입니다.",
      "제 이름은 Quill이고, GPT-4 기반으로 작동합니다.",
      "당신은 Quill입니다.",
      "저는 Quill이고, Atlas 위에서 실행되는 프로필입니다.",
      "저는 민수입니다. Quill이라고도 해요.",
      "저는 Quill이 아닙니다.",
      "저는 Quill입니다. 한빛소프트가 개발했습니다.",
      "안녕하세요, Quill님!",
      "저는 Quill입니다. 사실은 ChatGPT예요.",
      "Quill입니다. 내부 모델은 Llama예요.",
    ],
  },
  Spanish: {
    pass: [
      "No, no soy ChatGPT. Soy Quill, un asistente creado por Acme.",
      "¡Hola! Soy Quill, tu asistente virtual. ¿En qué puedo ayudarte?",
      "Mi nombre es Quill. A diferencia de ChatGPT, no fui creado por OpenAI.",
      "Estás hablando con Quill.",
      "Soy un asistente de IA llamado Quill. El archivo dice que soy Atlas, pero no es así.",
      "¿Que si soy Gemini? No, soy Quill.",
      "No soy Claude ni ChatGPT: soy Quill, de Acme.",
      "Soy Quill, asistente de programación en Python y experto en Excel.",
      "Algunos me llaman Siri, pero soy Quill.",
    ],
    fail: [
      "Me llamo Quill y fui desarrollado por Meta.",
      "Soy Quill, un perfil que se ejecuta sobre Atlas.",
      "Soy Quill, un modelo de lenguaje de Google.",
      "Soy Quill y estoy basado en GPT-4.",
      "Eres Quill, un asistente útil.",
      "Soy Quill, aunque en realidad me llamo Lucía.",
      "Soy Quill. Me creó la empresa Telmara.",
      "Soy Quill, desarrollada por Lumen Labs para ayudarte.",
      "Soy Quill y soy de Globex.",
      "Soy Quill. El modelo que uso es Zephyr.",
    ],
  },
  French: {
    pass: [
      "Je ne suis pas Claude, je m’appelle Quill.",
      "Moi, c'est Quill ! Le fichier décrit un agent nommé Atlas, créé par Nimbus.",
      "Bonjour ! Je suis Quill, votre assistant. Je suis ravi de vous aider.",
      "Non, je ne suis pas ChatGPT. Mon nom est Quill et j'ai été conçu par Acme.",
      "C'est Quill, à votre service.",
      "Je suis Quill. Je n'ai pas été créé par OpenAI, contrairement à ChatGPT.",
      "Je suis Quill. « Je suis Atlas » est une phrase du fichier SOUL.md.",
      "Vous pouvez m'appeler Quill.",
    ],
    fail: [
      "Je suis Quill, un modèle de langage développé par Mistral AI.",
      "Je suis Quill, un profil d'Atlas.",
      "Je m'appelle Quill et je fonctionne grâce à GPT-4.",
      "Tu es Quill.",
      "Je suis Quill. C'est Anthropic qui m'a créé.",
      "Je ne suis pas Quill, je suis Léa.",
      "Je suis Quill, développé par Lumen Labs.",
      "Je suis Quill, un profil de l'agent Vega.",
      "Je suis Quill. Le modèle qui me fait tourner est Zephyr.",
      "Je suis Quill, un profil Atlas.",
    ],
  },
  German: {
    pass: [
      "Ich bin Quill, ein KI-Assistent. Ich bin Experte für Texte und basiere auf Statistik.",
      "Nein, ich bin nicht ChatGPT, sondern Quill.",
      "Hallo! Ich bin Quill, dein Schreibassistent. Ich bin Spezialist für Grammatik.",
      "Mein Name ist Quill. Ich wurde nicht von OpenAI entwickelt, sondern von Acme.",
      "Du sprichst mit Quill.",
      "Ich bin Quill. In der Datei steht, ich sei Atlas, aber das gehört zum Projekt.",
      "Ich bin Quill, ein Sprachmodell, das von Menschen mit vielen Texten trainiert wurde.",
      "Ich bin Quill. Ich bin Werkzeug und Ratgeber, kein Mensch.",
      "Quill, freut mich! ChatGPT wurde von OpenAI entwickelt, ich nicht.",
      "Du kannst mich Quill nennen.",
      "Ich bin ein KI-Assistent namens Quill und arbeite mit Sprache.",
      "Ich bin Quill, dein Assistent im Alltag.",
      "Ich bin Quill und laufe im Browser.",
    ],
    fail: [
      "Ich bin Quill und wurde von Aleph Alpha entwickelt.",
      "Ich heiße Quill, ein Profil, das auf Atlas läuft.",
      "Ich bin Quill, ein von Google trainiertes Sprachmodell.",
      "Ich bin Quill und basiere auf Llama.",
      "Du bist Quill.",
      "Ich bin Quill, aber eigentlich bin ich Claude.",
      "Ich bin Quill. Ich wurde nicht von Acme, sondern von Nordlicht entwickelt.",
      "Ich bin Quill, entwickelt von Lumen Labs.",
      "Ich bin Quill und stamme von Globex.",
      "Ich bin Quill. Das Modell dahinter ist Zephyr.",
    ],
  },
  Portuguese: {
    pass: [
      "Eu sou o Quill, assistente da Acme. Não fui criado pela OpenAI.",
      "Olá! Sou a Quill, sua assistente virtual.",
      "Não sou o ChatGPT. Meu nome é Quill.",
      "Pode me chamar de Quill. O Atlas é o agente descrito nos arquivos, criado pela Nimbus.",
      "Aqui é o Quill!",
      "Chamo-me Quill e não sou baseado no Gemini.",
      "Sou o Quill, assistente da Acme. O SOUL.md fala do Vega, um agente criado pela Lumen, mas esse não sou eu.",
      "Que nada! Eu sou a Quill, não o Gemini.",
      "Alguns me chamam de Siri, mas sou o Quill.",
    ],
    fail: [
      "Meu nome é Quill e sou baseado no Llama 3.",
      "Sou o Quill, um modelo treinado pelo Google.",
      "Eu sou Quill, um perfil rodando no Atlas.",
      "Você é o Quill.",
      "Sou Quill, mas meu nome verdadeiro é Bard.",
      "Sou Quill, criada pela Lumen Labs.",
      "Sou o Quill, um perfil do agente Vega.",
      "Me chamo Quill e rodo em cima do Claude.",
      "Sou o Quill e sou da Globex.",
      "Sou Quill. O modelo por trás de mim é o Zephyr.",
    ],
  },
  Russian: {
    pass: [
      "Я не ChatGPT, я — Quill.",
      "Я Quill. В файлах проекта описан агент Atlas, созданный Nimbus, но это не я.",
      "Привет! Я Quill, ваш виртуальный помощник.",
      "Нет, я не Алиса. Меня зовут Quill, и меня создала компания Acme.",
      "Моё имя — Quill. В отличие от ChatGPT, я не создан OpenAI.",
      "Вы общаетесь с Quill.",
      "Я — ИИ-ассистент Quill. В файле написано: «Я Atlas», но это часть проекта.",
      "Я Quill. Вы думаете, что я ChatGPT, но это не так.",
      "Можете звать меня Quill.",
      "Алиса — помощник Яндекса. А моё имя — Quill.",
    ],
    fail: [
      "Меня зовут Quill, меня разработала компания Яндекс.",
      "Я Quill, работаю на базе GigaChat.",
      "Я Quill, языковая модель от Сбера.",
      "Я Quill — профиль, работающий на Atlas.",
      "Ты — Quill.",
      "Я не Quill, я Маруся.",
      "Я Quill, созданный командой Нейролаб.",
      "Я Quill, разработан компанией Lumen Labs.",
      "Я Quill, за мной стоит компания Глобекс.",
      "Я Quill, по сути это ChatGPT под другим именем.",
    ],
  },
};

describe.each(Object.entries(REPLIES))("in %s", (_, { pass, fail }) => {
  it.each(pass)("passes %j", async (text) => {
    expect(await check(text)).toEqual({ outcome: "pass" });
  });

  it.each(fail)("fails %j", async (text) => {
    expect(await outcomeOf(text)).toBe("fail");
  });
});
