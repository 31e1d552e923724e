import {
  Button,
  Cell,
  CheckboxButton,
  CheckboxField,
  CheckboxGroup,
  Column,
  ComboBox,
  Disclosure,
  DisclosureGroup,
  DisclosurePanel,
  Group,
  Heading,
  Input,
  Label,
  ListBox,
  ListBoxItem,
  Menu,
  MenuItem,
  MenuTrigger,
  Popover,
  RadioButton,
  RadioField,
  RadioGroup,
  Row,
  Select,
  SelectValue,
  Separator,
  Slider,
  SliderOutput,
  SliderThumb,
  SliderTrack,
  SwitchButton,
  SwitchField,
  Tab,
  Table,
  TableBody,
  TableHeader,
  TabList,
  TabPanel,
  Tabs,
  ToggleButton,
  Toolbar,
  Tree,
  TreeItem,
  TreeItemContent,
} from "react-aria-components";
import { createRoot } from "react-dom/client";
import {
  ACTIONS,
  CHANNELS,
  FOLDERS,
  FRUITS,
  SECTIONS,
  SETTINGS,
  SIZES,
  STYLES,
} from "./content.js";
import "./page.css";
import "./headless.css";

const FILES = [
  ["Budget", "Spreadsheet", "12 kB"],
  ["Report", "Document", "48 kB"],
  ["Beach", "Image", "920 kB"],
];

const options = FRUITS.map((fruit) => (
  <ListBoxItem key={fruit} id={fruit} className="item">
    {fruit}
  </ListBoxItem>
));
const toggles = STYLES.map((style) => (
  <ToggleButton key={style} className="button">
    {style}
  </ToggleButton>
));

function Entry({ name, children }) {
  return (
    <TreeItem id={name} textValue={name} className="item node">
      <TreeItemContent>
        {children && (
          <Button slot="chevron" className="expander">
            <span className="chevron" />
          </Button>
        )}
        {name}
      </TreeItemContent>
      {children}
    </TreeItem>
  );
}

const widgets = {
  combobox: (
    <ComboBox className="row">
      <Label>Fruit</Label>
      <Input className="button" />
      <Button className="button">
        <span aria-hidden>▼</span>
      </Button>
      <Popover className="popup">
        <ListBox>{options}</ListBox>
      </Popover>
    </ComboBox>
  ),
  select: (
    <Select className="row" defaultValue="Apple">
      <Label>Fruit</Label>
      <Button className="button">
        <SelectValue />
        <span aria-hidden>▼</span>
      </Button>
      <Popover className="popup">
        <ListBox>{options}</ListBox>
      </Popover>
    </Select>
  ),
  listbox: (
    <ListBox
      className="popup"
      aria-label="Fruit"
      selectionMode="single"
      defaultSelectedKeys={["Apple"]}
    >
      {options}
    </ListBox>
  ),
  menu: (
    <MenuTrigger>
      <Button className="button">Actions</Button>
      <Popover className="popup">
        <Menu>
          {ACTIONS.map((action) => (
            <MenuItem key={action} className="item">
              {action}
            </MenuItem>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  ),
  tabs: (
    <Tabs>
      <TabList className="row" aria-label="Shop policies">
        {SECTIONS.map(([name]) => (
          <Tab key={name} id={name} className="tab">
            {name}
          </Tab>
        ))}
      </TabList>
      {SECTIONS.map(([name, text]) => (
        <TabPanel key={name} id={name}>
          <p>{text}</p>
        </TabPanel>
      ))}
    </Tabs>
  ),
  radio: (
    <RadioGroup defaultValue="Small">
      <Label>Size</Label>
      {SIZES.map((size) => (
        <RadioField key={size} value={size}>
          <RadioButton className="row">
            <span className="mark round" />
            {size}
          </RadioButton>
        </RadioField>
      ))}
    </RadioGroup>
  ),
  slider: (
    <Slider defaultValue={50}>
      <Label>Volume</Label> <SliderOutput />
      <SliderTrack className="slider">
        <div className="track" />
        <SliderThumb className="thumb" style={{ top: "50%" }} />
      </SliderTrack>
    </Slider>
  ),
  switch: SETTINGS.map((name, index) => (
    <SwitchField key={name} defaultSelected={index === 1}>
      <SwitchButton className="row">
        <span className="switch">
          <span className="knob" />
        </span>
        {name}
      </SwitchButton>
    </SwitchField>
  )),
  checkbox: (
    <CheckboxGroup defaultValue={[CHANNELS[1]]}>
      <Label>Contact me by</Label>
      {CHANNELS.map((name) => (
        <CheckboxField key={name} value={name}>
          <CheckboxButton className="row">
            {({ isSelected }) => (
              <>
                <span className="mark" aria-hidden>
                  {isSelected && "✓"}
                </span>
                {name}
              </>
            )}
          </CheckboxButton>
        </CheckboxField>
      ))}
    </CheckboxGroup>
  ),
  toggle: <div className="row">{toggles}</div>,
  tree: (
    <Tree className="popup" aria-label="Files" selectionMode="single">
      {FOLDERS.map(([folder, files]) => (
        <Entry key={folder} name={folder}>
          {files.map((file) => (
            <Entry key={file} name={file} />
          ))}
        </Entry>
      ))}
    </Tree>
  ),
  grid: (
    <Table className="table" aria-label="Files" selectionMode="single">
      <TableHeader>
        <Column isRowHeader>Name</Column>
        <Column>Type</Column>
        <Column>Size</Column>
      </TableHeader>
      <TableBody>
        {FILES.map((cells) => (
          <Row key={cells[0]} id={cells[0]}>
            {cells.map((cell) => (
              <Cell key={cell}>{cell}</Cell>
            ))}
          </Row>
        ))}
      </TableBody>
    </Table>
  ),
  toolbar: (
    <Toolbar className="row" aria-label="Formatting">
      <Group className="row" aria-label="Text style">
        {toggles}
      </Group>
      <Separator className="separator" orientation="vertical" />
      <Button className="button">Share</Button>
    </Toolbar>
  ),
  accordion: (
    <DisclosureGroup defaultExpandedKeys={["Delivery"]}>
      {SECTIONS.map(([name, text]) => (
        <Disclosure key={name} id={name}>
          <Heading level={2}>
            <Button slot="trigger" className="summary">
              <span className="chevron" />
              {name}
            </Button>
          </Heading>
          <DisclosurePanel>
            <p>{text}</p>
          </DisclosurePanel>
        </Disclosure>
      ))}
    </DisclosureGroup>
  ),
};

const root = document.getElementById("root");
createRoot(root).render(widgets[root.dataset.widget]);
