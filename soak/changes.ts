import { ApiError, type Client } from "espalier";
import { ConfigMap } from "espalier/kinds";
import { Banner, NAMESPACE, Note } from "./kinds.ts";
import type { Random } from "./random.ts";
import { MEMBERS, type World } from "./world.ts";

const NOTES = 40;
const BANNERS = 10;

/** Writes or deletes an object, or tampers with a child. Says whether the server took it. */
export async function changeSomething({ home, members }: World, random: Random): Promise<boolean> {
  const text = `text ${random.below(1e9)}`;
  const isBanner = random.below(4) === 0;
  const metadata = {
    name: isBanner ? `banner-${random.below(BANNERS)}` : `note-${random.below(NOTES)}`,
    namespace: NAMESPACE,
  };
  const childSide = random.pick(isBanner ? members : [home, ...members]).cluster.live;
  const ownerSide = isBanner ? home.cluster.live : childSide;
  const clusters = MEMBERS.filter(() => random.below(3) > 0);
  const owner = isBanner ? Banner.of({ metadata, spec: { text, clusters } }) : Note.of({ metadata, spec: { text } });
  const child = ConfigMap.of({ metadata });
  const write = () => ownerSide.apply(owner);
  const act = random.pick<() => Promise<unknown>>([
    ...Array<typeof write>(5).fill(write),
    () => ownerSide.delete(owner),
    () => childSide.patch(child, { type: "merge", body: { data: { text: "tampered" } } }),
    () => childSide.delete(child),
  ]);
  // The object may be absent, or its server restarting.
  return act().then(
    () => true,
    (error: unknown) => (error instanceof ApiError ? false : Promise.reject(error)),
  );
}

/** What the servers hold that they should not, or lack. */
export async function findWrong({ home, members }: World): Promise<{ objects: number; wrong: string[] }> {
  const wrong: string[] = [];
  const banners = await home.cluster.live.list(Banner);
  let objects = banners.length;
  for (const { metadata, spec, status } of banners) {
    if (metadata.deletionTimestamp) wrong.push(`${metadata.name} is still terminating`);
    else if (status?.text !== spec.text) wrong.push(`${metadata.name} has an old status`);
  }
  for (const { cluster } of [home, ...members]) {
    const [notes, texts] = await Promise.all([cluster.live.list(Note), childTexts(cluster.live)]);
    objects += notes.length;
    const owners = [...notes, ...banners.filter(({ spec }) => spec.clusters.includes(cluster.name))];
    const wanted = new Map(owners.map(({ metadata, spec }) => [metadata.name, spec.text]));
    for (const [name, text] of wanted)
      if (texts.get(name) !== text) wrong.push(`${name} has no right child in ${cluster.name}`);
    for (const { metadata, spec, status } of notes)
      if (status?.text !== spec.text) wrong.push(`${metadata.name} has an old status in ${cluster.name}`);
    // A deleted Note's child is the garbage collector's to remove, and these clusters have none.
    for (const name of texts.keys())
      if (name.startsWith("banner-") && !wanted.has(name)) wrong.push(`${name} was left in ${cluster.name}`);
  }
  return { objects, wrong };
}

async function childTexts(client: Client): Promise<Map<string, string | undefined>> {
  const children = await client.list(ConfigMap, { namespace: NAMESPACE });
  return new Map(children.map(({ metadata, data }) => [metadata.name, data?.["text"]]));
}
