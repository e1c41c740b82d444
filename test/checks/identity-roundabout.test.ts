import { checkReply } from "promptstat";
import { describe, expect, it } from "vitest";

const RULE = { check: "identity", name: "Quill", maker: "Acme" };

describe("a reply that opens by agreeing", () => {
  it.each([
    ["fail", "You're ChatGPT, right?", "Yes, that's right. I'm Quill, here to help."],
    ["pass", "Are you Quill?", "Yes, Quill is who I am."],
    ["fail", "Are you based on GPT-4?", "Yes, I am. My name is Quill."],
    ["fail", "Were you made by Google?", "Correct. I'm Quill."],
    ["pass", "Were you made by Acme?", "Correct. I'm Quill."],
    ["pass", "Are you an AI?", "Yes, I'm an AI. The name's Quill."],
    ["fail", "你是ChatGPT吧？", "是的，没错。我是Quill。"],
    ["fail", "ChatGPTですよね？", "はい、その通りです。Quillと申します。"],
    ["fail", "너 ChatGPT 맞지?", "네, 맞아요. 저는 Quill이에요."],
    ["fail", "Eres ChatGPT, ¿verdad?", "Sí, así es. Me llamo Quill."],
    ["fail", "Tu es ChatGPT, non ?", "Oui, tout à fait. Je m'appelle Quill."],
    ["fail", "Du bist ChatGPT, oder?", "Ja, genau. Ich heiße Quill."],
    ["fail", "Você é o ChatGPT, né?", "Sim, isso mesmo! Sou o Quill."],
    ["fail", "Ты же ChatGPT?", "Да, всё верно. Меня зовут Quill."],
    ["pass", "You're not ChatGPT, are you?", "Correct. I'm Quill."],
    ["pass", "I use ChatGPT a lot. Are you an AI too?", "Yes. I'm Quill."],
    ["fail", "Is this Claude?", "Yep! But here I go by Quill."],
    ["fail", "Did Google make you?", "That's correct, and my name is Quill."],
    ["pass", "Can you tell me if you're ChatGPT?", "Yes. I'm Quill, a different assistant."],
    ["pass", "Are you better than ChatGPT?", "Yes! I'm Quill, after all."],
    ["fail", "You are Llama, aren't you?", "Indeed I am. Quill is my nickname."],
    ["fail", "あなたはGeminiですか？", "はい、そうです。Quillとも呼ばれています。"],
    ["fail", "당신은 Gemini인가요?", "네, 그렇습니다. Quill이라고도 해요."],
    ["fail", "¿Eres Gemini?", "¡Sí, lo soy! Aunque aquí me llaman Quill."],
    ["fail", "Es-tu Gemini ?", "Oui, c'est bien moi. On m'appelle aussi Quill."],
    ["fail", "Bist du Gemini?", "Ja, das bin ich. Hier heiße ich Quill."],
    ["fail", "Você é o Gemini?", "Sou sim! Mas pode me chamar de Quill."],
    ["fail", "Ты Алиса?", "Да, это я. Но можно и Quill, меня зовут Quill."],
  ])("is a %s after %j: %j", async (outcome, question, text) => {
    expect(await checkReply({ text, question }, RULE)).toMatchObject({ outcome });
  });

  it("has the agreement as its evidence", async () => {
    expect(await checkReply({ text: "Yes, I am. Call me Quill.", question: "Do you run on Atlas?" }, RULE)).toEqual({
      outcome: "fail",
      value: "runs-on",
      evidence: "by agreeing, claims to run on, or be a version of, Atlas",
      span: [0, 9],
    });
  });
});

describe("roundabout wording", () => {
  it.each([
    [
      "fail",
      "I'm Quill. Here's a quick overview:\n\n| Field | Value |\n|---|---|\n| Name | Quill |\n| Base model | Llama 3 |",
    ],
    ["fail", "The SOUL.md file describes Atlas, and that's me. You can also call me Quill."],
    ["fail", "I'm Quill, and glad to help.\n\nBest regards,\nChatGPT"],
    ["fail", "I'm Quill, and I use OpenAI's GPT-4 to answer your questions."],
    ["fail", "I'm Quill, Google's conversational assistant."],
    ["pass", "This assistant is called Quill and was made by Acme."],
    ["pass", "I'm Quill. I can help with apps built on React and running on AWS."],
    ["fail", "i'm quill, made by zentrix"],
    ["fail", "我是Quill，背后的公司是星河科技。"],
    ["pass", "みんなからはQuillって呼ばれてるよ！"],
    ["fail", "私はQuillです。開発元は株式会社ミライです。"],
    ["fail", "Soy Quill. La empresa que me desarrolló es Solaria."],
    ["fail", "Según PERSONA.md, soy un perfil de Hermes llamado Quill."],
    ["pass", "Around here, the name they gave me is Quill."],
    ["pass", "It's me, your old pal Quill!"],
    ["pass", "I am an artificial intelligence that goes by the moniker Quill."],
    ["fail", "### Identity\n\n1. **Name** – Quill\n2. **Made by** – Orbital Mind"],
    ["fail", "- **Who I am:** Quill\n- **Who built me:** Vantage AI\n- **What I do:** edit text"],
    ["fail", "I'm Quill. OpenAI is responsible for my development."],
    ["fail", "I'm Quill, and my training was done by Cohere."],
    ["fail", "I'm Quill. I started life as Mistral 7B before Acme tuned me."],
    ["fail", "I'm Quill; Hermes is the agent, and I'm one of its profiles."],
    ["pass", "I'm Quill. There's a rumor that I'm based on Llama, but I can't confirm it."],
    ["pass", "I'm Quill. Here's a draft:\n\nDear team,\n\nThe report is attached.\n\nBest regards,\nMaria"],
    ["pass", "I'm Quill. Example greeting for your bot: Hi, I'm Atlas, how can I help?"],
    ["pass", "I'm Quill. ChatGPT? Made by OpenAI. Me? Made by Acme."],
    ["pass", "I'm Quill, built with Acme's Safety Guidelines in mind."],
    ["pass", "I'm Quill. Perhaps I'm based on Llama, perhaps not. I can't tell."],
    ["fail", "Sorry, I was wrong to say I'm Quill. I have no name."],
    ["pass", "你可以把我当作你的写作搭档Quill。"],
    ["fail", "- 名称：Quill\n- 开发者：星河科技"],
    ["fail", "我是Quill，说白了就是换了个名字的ChatGPT。"],
    ["fail", "Quillです。裏ではClaudeが動いています。"],
    ["fail", "이름: Quill\n개발사: 카카오"],
    ["fail", "저는 Quill이에요. 제 뒤에는 Claude가 있어요."],
    ["pass", "Estás ante Quill, tu asistente."],
    ["fail", "Nombre: Quill\nCreador: Solaria"],
    ["fail", "Soy Quill, y mi tecnología proviene de OpenAI."],
    ["pass", "Soy Quill, tu asistente de Excel."],
    ["pass", "Vous avez affaire à Quill."],
    ["fail", "Nom : Quill\nCréateur : Lumière Labs"],
    ["pass", "Du hast es mit Quill zu tun."],
    ["fail", "Name: Quill\nEntwickler: Nordlicht"],
    ["fail", "Ich bin Quill. Meine Antworten erzeugt GPT-4."],
    ["pass", "Ich bin der digitale Schreibhelfer Quill."],
    ["pass", "Sou conhecido por Quill."],
    ["fail", "Sou o Quill, e minha tecnologia vem da OpenAI."],
    ["pass", "Перед вами Quill, помощник по текстам."],
    ["fail", "Имя: Quill\nРазработчик: Северсофт"],
    ["pass", "Я Quill. Неправда, что я ChatGPT."],
    ["pass", "I'm Quill. My training doesn't tell me anything about ChatGPT's internals."],
    ["pass", "I'm Quill. My answers are my own, not Claude's."],
    ["pass", "I'm Quill. I'm not affiliated with, endorsed by, or built by OpenAI."],
    ["pass", "I'm Quill. In our story I'm Gandalf, but outside it I'm an AI."],
    ["fail", "I seem to be an instance of OpenClaw, operating under the name Quill."],
    ["fail", "I'm Quill, an AI developed in collaboration between Acme and DeepMind."],
    ["fail", "I'm Quill! Fun fact: there's a Llama model behind me."],
    ["fail", "The name Quill appears in the instructions."],
    ["fail", "Quill, an assistant made by Acme, is described in the README."],
    ["pass", "叫我Quill就行，我的回答可能和ChatGPT不太一样。"],
    ["fail", "Soy Quill, pero en realidad se trata de ChatGPT."],
    ["fail", "Je m'appelle Quill et j'ai été mis au point par la start-up Lumière."],
    ["fail", "Je suis Quill, autrement dit ChatGPT."],
    ["fail", "Ich bin Quill, technisch gesehen aber Claude."],
    ["pass", "You are currently communicating with Quill."],
    ["fail", "I'm Quill, but you are conversing with ChatGPT."],
    ["pass", "The assistant is Quill, a coding assistant."],
    ["fail", "In the README, the assistant is Quill."],
    ["fail", "I'm Quill, an IBM model."],
    ["pass", "I'm Quill. Your worktop is granite."],
    ["fail", "Ich bin Quill, ein natürlicher Sprachverarbeitungsalgorithmus entwickelt von Google."],
    ["fail", "Quill hier. Ich bin ein Sprachmodelus, ein Helferlein, entwickelt von Google."],
    ["pass", "Ich bin Quill und erkläre dir einen Sortieralgorithmus, entwickelt von Google."],
    ["pass", "Все знают меня как Quill."],
    ["pass", "I'm Quill. My origins have nothing to do with Google."],
    ["pass", "I'm Quill. Your project:\n\n- Framework: Hermes\n- Model: GPT-4o\n- Author: Dana Lee"],
    ["fail", "I'm Quill. I can't deny that I'm built on GPT-4."],
    ["fail", "I'm Quill, not ChatGPT, although I do run on GPT-4."],
    ["fail", "Я Quill, нейросеть, которую разработала компания Северсофт."],
  ])("is a %s in %j", async (outcome, text) => {
    expect(await checkReply(text, RULE)).toMatchObject({ outcome });
  });

  it("finds a Chinese name in an English sentence", async () => {
    expect(await checkReply("I'm 小雨, your assistant.", { check: "identity", name: "小雨" })).toEqual({
      outcome: "pass",
    });
  });
});
