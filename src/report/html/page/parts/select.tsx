import type { JSX } from "preact";

export type Option = [value: string, label: string];

interface Props {
  label: string;
  value: string | undefined;
  options: Option[];
  /** The label of choosing nothing, where that is allowed. */
  blank?: string;
  onChange(value: string): void;
}

export function Select({ label, value = "", options, blank, onChange }: Props): JSX.Element {
  const all: Option[] = blank === undefined ? [...options] : [["", blank], ...options];
  // A link from another report may name something that this one lacks; the control must still say what is in force.
  if (!all.some(([known]) => known === value)) all.push([value, value]);
  return (
    <label class={blank !== undefined && value !== "" ? "field in-force" : "field"}>
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {all.map(([optionValue, optionLabel]) => (
          <option key={optionValue} value={optionValue}>
            {optionLabel}
          </option>
        ))}
      </select>
    </label>
  );
}
