import { Pause, Play } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Button } from "../ui/controls";
import { formatSeconds, peakOf, type Sound } from "./sound";

const BARS = 150;

/** The outline of the loudest sample in each stretch, in a box that is `BARS` wide and 2 high. */
function waveformOf(buffer: AudioBuffer): string {
  const channels = Array.from({ length: buffer.numberOfChannels }, (_, k) =>
    buffer.getChannelData(k),
  );
  const peaks = Array.from({ length: BARS }, (_, bar) => {
    const start = Math.floor((bar * buffer.length) / BARS);
    const stop = Math.ceil(((bar + 1) * buffer.length) / BARS);
    return Math.max(...channels.map((samples) => peakOf(samples.subarray(start, stop))));
  });
  const loudest = Math.max(...peaks) || 1;
  const heights = peaks.map((peak) => Math.max(0.01, peak / loudest));
  return heights.map((height, bar) => `M${bar} ${-height}h1V${height}h-1z`).join("");
}

/** Plays from `start` seconds, and tells how far it is. Gives the way to stop it. */
function play(
  { buffer, rate }: Sound,
  start: number,
  onTime: (time: number) => void,
  onEnd: () => void,
) {
  const context = new AudioContext();
  const playbackRate = rate / buffer.sampleRate;
  const source = new AudioBufferSourceNode(context, { buffer, playbackRate });
  source.connect(context.destination);
  source.onended = onEnd;
  source.start(0, start * playbackRate);
  const timer = setInterval(() => onTime(start + context.currentTime), 40);
  return () => {
    source.onended = null;
    clearInterval(timer);
    void context.close();
  };
}

export function Player({ sound }: { sound: Sound }) {
  const duration = sound.buffer.length / sound.rate;
  const waveform = useMemo(() => waveformOf(sound.buffer), [sound]);
  const [time, setTime] = useState(0);
  const [run, setRun] = useState<{ start: number } | null>(null);

  function rewind(): void {
    setRun(null);
    setTime(0);
  }

  function seek(start: number): void {
    setTime(start);
    if (run) setRun({ start });
  }

  useEffect(() => (run ? play(sound, run.start, setTime, rewind) : undefined), [run]);

  return (
    <div class="player">
      <div class="waveform" style={{ "--played": `${Math.min(100, (100 * time) / duration)}%` }}>
        <svg role="img" aria-label="Waveform" viewBox={`0 -1 ${BARS} 2`} preserveAspectRatio="none">
          <path d={waveform} />
        </svg>
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={formatSeconds(time)}
          max={duration}
          step="any"
          value={time}
          onInput={(event) => seek(event.currentTarget.valueAsNumber)}
        />
      </div>
      <div class="row">
        <Button icon={run ? Pause : Play} onClick={() => setRun(run ? null : { start: time })}>
          {run ? "Pause" : "Play"}
        </Button>
        <span class="muted">
          {time.toFixed(2)} of {duration.toFixed(2)} s
        </span>
      </div>
    </div>
  );
}
