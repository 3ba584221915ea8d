// What the server answers, as `src/api` writes it.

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
  stated: { margin: number; known: boolean } | null;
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
  levels: string[];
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
  last: Course | null;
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
  moves: { move: string; score: number; text: string }[];
  trained: boolean;
}

interface Step {
  label: string;
  grade: "mistake" | "blunder" | null;
  turning: boolean;
  /** Empty if it loses nothing. */
  loss: string;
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
  generations: Generation[];
  /** In SVG. */
  chart?: string;
  error?: string;
}

interface Answers {
  setup: Setup;
  runs: Run[];
  start: Game;
  position: Position;
  reply: { move: string; trained: boolean };
  scores: Scores;
  review: Review;
  open: { games: Game[]; notes: string[] };
  save: string;
}
