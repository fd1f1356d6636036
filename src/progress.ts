import { channel } from "node:diagnostics_channel";

/** The stages say here what they are doing. The work is synchronous, so a timer could not show that it goes on. */
export const progress = channel("toolcast:progress");

export const announce = (step: string): void => progress.publish(step);
