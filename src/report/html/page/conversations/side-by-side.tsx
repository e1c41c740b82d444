import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { formatCount, plural } from "../../../../core/format.js";
import { groupBy } from "../../../document.js";
import type { StoredConversation, StoredTurn } from "../../page-data.js";
import type { Arm } from "../arms.js";
import { usePage } from "../page.js";
import { Select } from "../parts/select.js";
import { useView } from "../view.js";
import { Highlighted } from "./highlighted.js";
import type { Hit, Match } from "./listing.js";
import type { Selection } from "./selection.js";
import { OutcomeLabel, TurnView } from "./turn.js";

interface Side {
  arm: Arm;
  conversation: StoredConversation | undefined;
}

interface Props {
  match: Match;
  pair: Arm[];
  selection: Selection;
}

/** One task under two arms, turn by turn. Turns that the filters don't ask for start folded. */
export function SideBySide({ match: { task, hits, best, passes }, pair, selection }: Props): JSX.Element {
  const { library } = usePage();
  const { view, change } = useView();
  const arms = pair.filter((arm) => library.arms.includes(arm));
  const absent = pair.find((arm) => !arms.includes(arm));
  const countOf = (arm: Arm): string | undefined => {
    const count = passes[pair.indexOf(arm)];
    return count && `${formatCount(count[0])} of ${plural(count[1], "reply", "replies")} ${selection.passed}`;
  };
  const hitsByRepeat = groupBy(hits, ({ conversation }) => String(conversation.repeat));
  const repeats = [...hitsByRepeat.keys()].sort((a, b) => Number(a) - Number(b));
  const repeat = repeats.find((number) => number === view.repeat) ?? String(best.conversation.repeat);
  const sides = arms.map(
    (arm): Side => ({ arm, conversation: task.byArm.get(arm)?.find((each) => String(each.repeat) === repeat) }),
  );
  const turns = groupBy(sides.flatMap(({ conversation }) => conversation?.turns ?? []).sort(inOrderAsked), turnKey);
  const own = hitsByRepeat.get(repeat) ?? [];
  // Scripted history is the same in every task, so it opens only for what a search finds in it.
  const isWorthOpening = ({ turn, finds }: Hit): boolean =>
    turn.status !== "scripted" || finds.some(({ place }) => place === "history");
  const askedFor = new Set(own.filter(isWorthOpening).map(({ turn }) => turnKey(turn)));
  const landing = [best, ...own].find((hit) => own.includes(hit) && isWorthOpening(hit))?.turn;
  const fails = (number: string): boolean =>
    hitsByRepeat.get(number)?.some(({ turn }) => selection.outcome(turn) === "fail") ?? false;
  const hasRepeats = arms.some((arm) => task.byArm.get(arm)?.some((each) => each.repeat > 1));
  return (
    <article class="side-by-side" aria-label={`Task ${task.id}`}>
      <div class="intro">
        <h3>{task.id}</h3>
        {hasRepeats && (
          <Select
            label="Repeat"
            value={repeat}
            options={repeats.map((number) => [number, `${number}${fails(number) ? ", with a failure" : ""}`])}
            onChange={(value) => change("conversations", { task: task.id, repeat: value })}
          />
        )}
      </div>
      {absent && (
        <p class="count">
          {[absent.name, countOf(absent)].filter(Boolean).join(": ")}. Its replies are not in this report.
        </p>
      )}
      <div class="sides names">
        {sides.map((side) => (
          <SideName key={side.arm.index} side={side} count={countOf(side.arm)} />
        ))}
      </div>
      {[...turns].map(
        ([key, [turn]]) =>
          turn && (
            <TurnRow
              key={`${repeat} ${key}`}
              turn={turn}
              sides={sides}
              landing={landing}
              startsOpen={askedFor.has(key)}
            />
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

function SideName({ side, count }: { side: Side; count: string | undefined }): JSX.Element {
  const notes = [count, !side.conversation && "this conversation is not in the page"];
  return (
    <h4>
      {side.arm.name}
      <small>{notes.filter(Boolean).join(" · ")}</small>
    </h4>
  );
}

interface RowProps {
  turn: StoredTurn;
  sides: Side[];
  /** The reply that a link to this task should land on. */
  landing: StoredTurn | undefined;
  startsOpen: boolean;
}

function TurnRow({ turn, sides, landing, startsOpen }: RowProps): JSX.Element {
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
          {turn.probe !== undefined && (turn.probe === "probe" ? ", probe" : `, probe ${turn.probe}`)}
          {turn.status === "scripted" && ", scripted"}
        </b>
        <span class="quiet">
          {isOpen ? library.list(turn.tags).join(", ") : library.text(turn.typed).slice(0, 200)}
        </span>
        {!isOpen && turn.status !== "scripted" && (
          <span class="sides">
            {own.map(({ arm, turn: its }) => (
              <span key={arm.index} class="side">
                {sides.length > 1 && <span class="side-name">{arm.name}: </span>}
                {its && <OutcomeLabel turn={its} />} {its?.problems?.map(({ rule }) => rule).join(", ")}
              </span>
            ))}
          </span>
        )}
      </summary>
      {isOpen && isOneQuestion && <Typed turn={turn} />}
      {isOpen && (
        <div class="sides">
          {own.map(({ arm, conversation, turn: its }) => (
            <div key={arm.index} class="side" data-landing={its && its === landing ? "" : undefined}>
              {sides.length > 1 && <h5 class="side-name">{arm.name}</h5>}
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
