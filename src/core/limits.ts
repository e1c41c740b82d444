const MIB = 1024 * 1024;

/** Past these, input is refused. Each is far above real use; docs/limits.md lists them for users. */
export const LIMITS = {
  promptBytes: 4 * MIB,
  draftedCharacters: 500_000,
  modelDraftedCharacters: 100_000,
  yamlBytes: 4 * MIB,
  tableBytes: 128 * MIB,
  recordedLineBytes: 128 * MIB,
  replyBytes: 8 * MIB,
  reportBytes: 500 * MIB,
  nesting: 64,
  yamlAliases: 10_000,
  trials: 2_000_000,
  workspaceBytes: 32 * MIB,
  workspaceFiles: 10_000,
  workspaceFileBytes: MIB,
  toolRounds: 12,
  /** 5 MiB in base64: the most that Claude takes on Bedrock and Vertex, and less than Anthropic or OpenAI take. */
  pictureBytes: 3.75 * MIB,
  /** With more in one request, Claude takes none over 2,000 pixels a side. */
  taskPictures: 20,
  taskPictureBytes: 15 * MIB,
  suitePictureBytes: 512 * MIB,
  simulatedTurns: 100,
} as const;
