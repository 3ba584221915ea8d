// What the server answers, as the library's `ops/serve` writes it.

type Side = "black" | "white";
type View = "play" | "review" | "runs";

interface Point {
  x: number;
  y: number;
}

interface Game {
  /** The spec of its rules. */
  rules: string;
  start: string;
  moves: string[];
  details: Record<Side | "event" | "site" | "date", string | null>;
  imposed: number;
  /** The result that its file stated, as Black's margin or only the sign of that. */
  stated: { margin: number; known: boolean; awarded: boolean } | null;
}

/** A game of a file. */
interface Listed {
  game: Game;
  result: string | null;
}

/** A run's generation, or its best. */
interface WeightsPick {
  run: string;
  generation: number | null;
}

interface Setup {
  rules: string;
  presets: { name: string; about: string }[];
  engine: { name: string; rules: string };
  levels: { name: string; searches: boolean }[];
  max_bytes: number;
}

interface Disc {
  cell: string;
  at: Point;
  color: Side;
  marked: boolean;
}

/** A move on the board. It has a `from` if something moves, and a `piece` unless that is a panel. */
interface Course {
  move: string;
  at: Point;
  from: Point | null;
  piece: string | null;
}

type Holdings = { discs: number } & Record<
  "mobility" | "frontier" | "stable" | "corners",
  number | null
>;

interface Position {
  /** The bare board, in SVG. */
  board: string;
  discs: Disc[];
  targets: Course[];
  cells: { cell: string; at: Point }[];
  /** Five or more in a row. */
  row: Point[];
  last: Course | null;
  /** Why the game is over, or is not although it looks so. */
  reason: string | null;
  /** The result in its file, where the board does not show that. */
  recorded: string | null;
  /** How to play, as titles and texts. */
  help: [string, string][];
  side: Side;
  status: string;
  over: boolean;
  may_pass: boolean;
  must_pass: boolean;
  in_hand: Record<Side, number | null>;
  figures: Record<Side, Holdings> & {
    parity: { last_move: Side; odd_regions: number } | null;
  };
  opening: string | null;
  /** The whole game. A forced pass has no number. */
  turns: { number: number | null; side: Side; move: string }[];
}

interface Scores {
  /** Best first. */
  moves: { move: string; score: number; text: string; line: string[] }[];
  trained: boolean;
}

interface Step {
  label: string;
  grade: "mistake" | "blunder" | null;
  turning: boolean;
  loss: number;
  /** Empty if it loses nothing. */
  loss_text: string;
  comment: string;
  better: string[];
}

interface Review {
  /** As many of the first plies as have been judged. */
  steps: Step[];
  /** In SVG. */
  graph: string;
  totals: [string, string, string][];
}

interface Generation {
  generation: number;
  games: number;
  seconds: number;
  elo: number;
  elo_error: number;
}

interface Run {
  name: string;
  rules?: string;
  model?: string;
  state: string;
  best?: number;
  summary: string;
  generations: Generation[];
}

/** The runs of one game. */
interface Chart {
  rules: string;
  svg: string;
}

interface Answers {
  setup: Setup;
  runs: { runs: Run[]; charts: Chart[] };
  refusal: string | null;
  names: [string, string | null][];
  start: Game;
  position: Position;
  reply: { move: string; trained: boolean };
  scores: Scores;
  review: Review;
  open: { games: Listed[]; notes: string[] };
  save: string;
}
