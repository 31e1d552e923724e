import {
  Accordion,
  Checkbox,
  DropdownMenu,
  Label,
  Menubar,
  RadioGroup,
  Select,
  Slider,
  Switch,
  Tabs,
  Toggle,
  Toolbar,
} from "radix-ui";
import { createRoot } from "react-dom/client";
import { ACTIONS, CHANNELS, FRUITS, SECTIONS, SETTINGS, SIZES, STYLES } from "./content.js";
import "./page.css";
import "./headless.css";

const MENUS = [
  ["File", ACTIONS],
  ["Edit", ["Cut", "Copy", "Paste"]],
  ["View", ["Zoom in", "Zoom out", "Full screen"]],
];

const widgets = {
  select: (
    <div className="row">
      <Label.Root htmlFor="fruit">Fruit</Label.Root>
      <Select.Root defaultValue="Apple">
        <Select.Trigger id="fruit" className="button">
          <Select.Value />
          <Select.Icon />
        </Select.Trigger>
        <Select.Portal>
          <Select.Content className="popup">
            <Select.Viewport>
              {FRUITS.map((fruit) => (
                <Select.Item key={fruit} value={fruit} className="item">
                  <Select.ItemText>{fruit}</Select.ItemText>
                  <Select.ItemIndicator>✓</Select.ItemIndicator>
                </Select.Item>
              ))}
            </Select.Viewport>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
    </div>
  ),
  menu: (
    <DropdownMenu.Root>
      <DropdownMenu.Trigger className="button">Actions</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="popup" align="start" sideOffset={4}>
          {ACTIONS.map((action) => (
            <DropdownMenu.Item key={action} className="item">
              {action}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  ),
  menubar: (
    <Menubar.Root className="row" aria-label="Editor">
      {MENUS.map(([name, items]) => (
        <Menubar.Menu key={name}>
          <Menubar.Trigger className="button">{name}</Menubar.Trigger>
          <Menubar.Portal>
            <Menubar.Content className="popup" sideOffset={4}>
              {items.map((item) => (
                <Menubar.Item key={item} className="item">
                  {item}
                </Menubar.Item>
              ))}
            </Menubar.Content>
          </Menubar.Portal>
        </Menubar.Menu>
      ))}
    </Menubar.Root>
  ),
  tabs: (
    <Tabs.Root defaultValue="Delivery">
      <Tabs.List className="row" aria-label="Shop policies">
        {SECTIONS.map(([name]) => (
          <Tabs.Trigger key={name} value={name} className="tab">
            {name}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {SECTIONS.map(([name, text]) => (
        <Tabs.Content key={name} value={name}>
          <p>{text}</p>
        </Tabs.Content>
      ))}
    </Tabs.Root>
  ),
  radio: (
    <RadioGroup.Root defaultValue="Small" aria-label="Size">
      {SIZES.map((size) => (
        <div key={size} className="row">
          <RadioGroup.Item id={size} value={size} className="mark round" />
          <label htmlFor={size}>{size}</label>
        </div>
      ))}
    </RadioGroup.Root>
  ),
  slider: (
    <>
      <span id="volume">Volume</span>
      <Slider.Root className="slider" defaultValue={[50]} max={100} step={1}>
        <Slider.Track className="track">
          <Slider.Range className="range" />
        </Slider.Track>
        <Slider.Thumb className="thumb" aria-labelledby="volume" />
      </Slider.Root>
    </>
  ),
  switch: SETTINGS.map((name, index) => (
    <div key={name} className="row">
      <Switch.Root id={name} className="switch" defaultChecked={index === 1}>
        <Switch.Thumb className="knob" />
      </Switch.Root>
      <label htmlFor={name}>{name}</label>
    </div>
  )),
  checkbox: (
    <fieldset>
      <legend>Contact me by</legend>
      {CHANNELS.map((name, index) => (
        <div key={name} className="row">
          <Checkbox.Root id={`channel-${index}`} className="mark" defaultChecked={index === 1}>
            <Checkbox.Indicator aria-hidden>✓</Checkbox.Indicator>
          </Checkbox.Root>
          <label htmlFor={`channel-${index}`}>{name}</label>
        </div>
      ))}
    </fieldset>
  ),
  toggle: (
    <div className="row">
      {STYLES.map((style) => (
        <Toggle.Root key={style} className="button">
          {style}
        </Toggle.Root>
      ))}
    </div>
  ),
  toolbar: (
    <Toolbar.Root className="row" aria-label="Formatting">
      <Toolbar.ToggleGroup type="multiple" className="row" aria-label="Text style">
        {STYLES.map((style) => (
          <Toolbar.ToggleItem key={style} value={style} className="button">
            {style}
          </Toolbar.ToggleItem>
        ))}
      </Toolbar.ToggleGroup>
      <Toolbar.Separator className="separator" />
      <Toolbar.Button className="button">Share</Toolbar.Button>
    </Toolbar.Root>
  ),
  accordion: (
    <Accordion.Root type="single" defaultValue="Delivery" collapsible>
      {SECTIONS.map(([name, text]) => (
        <Accordion.Item key={name} value={name}>
          <Accordion.Header asChild>
            <h2>
              <Accordion.Trigger className="summary">
                <span className="chevron" />
                {name}
              </Accordion.Trigger>
            </h2>
          </Accordion.Header>
          <Accordion.Content>
            <p>{text}</p>
          </Accordion.Content>
        </Accordion.Item>
      ))}
    </Accordion.Root>
  ),
};

const root = document.getElementById("root");
createRoot(root).render(widgets[root.dataset.widget]);
