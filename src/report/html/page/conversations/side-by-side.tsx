import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Passes } from "../../../../analysis/report.js";
import { formatCount, plural } from "../../../../core/format.js";
import { distinct, groupBy } from "../../../document.js";
import type { StoredConversation, StoredTurn } from "../../page-data.js";
import type { Arm } from "../arms.js";
import { usePage } from "../page.js";
import { Select } from "../parts/select.js";
import { useView } from "../view.js";
import { Highlighted } from "./highlighted.js";
import { armsInOrder, type Match, outcomeOf, type TurnTest } from "./search.js";
import { OutcomeLabel, TurnView } from "./turn.js";

interface Side {
  arm: Arm;
  conversation: StoredConversation | undefined;
}

/** One task under two arms, turn by turn. Turns that the filters don't ask for start folded. */
export function SideBySide({ match, test }: { match: Match; test: TurnTest }): JSX.Element {
  const page = usePage();
  const { library } = page;
  const { view, change } = useView();
  const { task } = match;
  const pair = armsInOrder(match, page);
  const arms = pair.filter((arm) => library.arms.includes(arm));
  const absent = pair.find((arm) => !arms.includes(arm));
  const all = arms.flatMap((arm) => task.byArm.get(arm) ?? []);
  const repeats = distinct(all.map(({ repeat }) => repeat)).sort((a, b) => a - b);
  const repeat = repeats.find((number) => String(number) === view.repeat) ?? match.conversation.repeat;
  const sides = arms.map(
    (arm): Side => ({ arm, conversation: task.byArm.get(arm)?.find((each) => each.repeat === repeat) }),
  );
  const turns = groupBy(sides.flatMap(({ conversation }) => conversation?.turns ?? []).sort(inOrderAsked), turnKey);
  const isAskedFor = (key: string): boolean =>
    sides.some(
      ({ arm, conversation }) =>
        (!view.arm || arm === match.arm) &&
        conversation?.turns.some((turn) => turnKey(turn) === key && test(turn, conversation)),
    );
  const anyAskedFor = [...turns.keys()].some(isAskedFor);
  const fails = (number: number): boolean =>
    all.some((each) => each.repeat === number && each.turns.some((turn) => outcomeOf(turn, library) === "fail"));
  return (
    <article class="side-by-side" aria-label={`Task ${task.id}`}>
      <div class="intro">
        <h3>{task.id}</h3>
        {repeats.length > 1 && (
          <Select
            label="Repeat"
            value={String(repeat)}
            options={repeats.map((number) => [String(number), `${number}${fails(number) ? ", with a failure" : ""}`])}
            onChange={(value) => change("conversations", { task: task.id, repeat: value })}
          />
        )}
      </div>
      {absent && (
        <p class="count">
          {[absent.name, describeCount(task.counts[absent.index])].filter(Boolean).join(": ")}. Its replies are not in
          this report.
        </p>
      )}
      <div class="sides names">
        {sides.map((side) => (
          <SideName key={side.arm.index} side={side} count={task.counts[side.arm.index]} />
        ))}
      </div>
      {[...turns].map(
        ([key, [turn]]) =>
          turn && (
            <TurnRow key={`${repeat} ${key}`} turn={turn} sides={sides} startsOpen={!anyAskedFor || isAskedFor(key)} />
          ),
      )}
    </article>
  );
}

function turnKey({ number, probe }: StoredTurn): string {
  return JSON.stringify([number, probe]);
}

function questionOf({ typed, pictures }: StoredTurn): string {
  return JSON.stringify([typed, pictures]);
}

/** A probe is asked on a fork before the turn that shares its number. */
function inOrderAsked(a: StoredTurn, b: StoredTurn): number {
  return a.number - b.number || Number(b.probe !== undefined) - Number(a.probe !== undefined);
}

function describeCount(count: Passes | null | undefined): string | undefined {
  return count ? `${formatCount(count[0])} of ${plural(count[1], "reply", "replies")} passed` : undefined;
}

function SideName({ side, count }: { side: Side; count: Passes | null | undefined }): JSX.Element {
  const notes = [describeCount(count), !side.conversation && "this conversation is not in the page"];
  return (
    <h4>
      {side.arm.name}
      <small>{notes.filter(Boolean).join(" · ")}</small>
    </h4>
  );
}

function TurnRow({ turn, sides, startsOpen }: { turn: StoredTurn; sides: Side[]; startsOpen: boolean }): JSX.Element {
  const { library } = usePage();
  const [isOpen, setOpen] = useState(startsOpen);
  const own = sides.map((side) => ({
    ...side,
    turn: side.conversation?.turns.find((other) => turnKey(other) === turnKey(turn)),
  }));
  const isOneQuestion = own.every((side) => !side.turn || questionOf(side.turn) === questionOf(turn));
  return (
    <details class="turn" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <b>
          Turn {turn.number}
          {turn.probe !== undefined && `, probe ${turn.probe}`}
        </b>
        <span class="quiet">
          {isOpen ? library.list(turn.tags).join(", ") : library.text(turn.typed).slice(0, 200)}
        </span>
        {!isOpen && own.map((side) => side.turn && <OutcomeLabel key={side.arm.index} turn={side.turn} />)}
      </summary>
      {isOpen && isOneQuestion && <Typed turn={turn} />}
      {isOpen && (
        <div class="sides">
          {own.map(({ arm, conversation, turn: its }) => (
            <div key={arm.index} class="side">
              {sides.length > 1 && <h5>{arm.name}</h5>}
              {its && !isOneQuestion && <Typed turn={its} />}
              {its && conversation && <TurnView turn={its} conversation={conversation} />}
            </div>
          ))}
        </div>
      )}
    </details>
  );
}

function Typed({ turn }: { turn: StoredTurn }): JSX.Element {
  const { library } = usePage();
  return (
    <div class="typed">
      <span class="role">{turn.simulated ? "The simulated user wrote" : "The user typed"}</span>
      <Highlighted text={library.text(turn.typed)} />
      {turn.pictures?.map(({ file, digest }, index) => (
        <figure key={index}>
          {library.picture(digest) && <img src={library.picture(digest)} alt={`Sent with this turn: ${file}`} />}
          <figcaption class="quiet">
            {file}
            {!library.picture(digest) && " is not in this page"}
          </figcaption>
        </figure>
      ))}
    </div>
  );
}
