/** Environment variables: `process.env`, or what a caller gave in its place. */
export type Env = Readonly<Record<string, string | undefined>>;
