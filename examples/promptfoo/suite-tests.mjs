export { suiteTests as default } from "promptstat/promptfoo";
